// The simulator's data plane, through the driver's interface. Numbers are written out here, so that
// they are a second reading of NVIDIA's headers.

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "hal/rm/sim/test_rig.h"
#include "platform/file.h"

namespace gpukit::rm {
namespace {

constexpr uint64_t kPage = 4096;
constexpr uint32_t kInvalidOffset = 0x37, kAddressInUse = 0x68;
constexpr std::string_view kUuid =
    "\x12\x34\x56\x78\x9a\xbc\x4d\xef\x80\x12\x34\x56\x78\x9a\xbc\xde";

// Handles.
enum : uint8_t { kRing = 1, kErrors, kSpace, kGroup, kChannel, kDoorbell, kCompute, kA, kB, kC };

// GPU addresses, and offsets into the memory at the first.
constexpr uint64_t kRingAt = 0x10'0000'0000, kAAt = 0x7f00'0000'0000, kBAt = 0x7f10'0000'0000;
constexpr uint64_t kUserd = 0x1000, kFence = 0x2000, kGate = 0x2010, kScratch = 0x3000;
constexpr uint64_t kCommands = 0x10000;
constexpr uint32_t kEntries = 8;

using Words = std::vector<uint32_t>;

Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}
uint32_t Low(uint64_t value) { return static_cast<uint32_t>(value); }
uint32_t High(uint64_t value) { return static_cast<uint32_t>(value >> 32); }

Words Method(uint32_t subchannel, uint32_t method, const Words& data, uint32_t operation = 1) {
  return Words{(operation << 29) | (Low(data.size()) << 16) | (subchannel << 13) | (method / 4)} +
         data;
}
Words Semaphore(uint64_t offset, uint64_t payload, uint32_t execute) {
  const uint64_t at = kRingAt + offset;
  return Method(0, 0x5c, {Low(at), High(at), Low(payload), High(payload), execute});
}
Words Copy(uint64_t to, uint64_t from, uint32_t length, uint32_t launch = 0x182) {
  return Method(4, 0x400, {High(from), Low(from), High(to), Low(to)}) + Method(4, 0x418, {length}) +
         Method(4, 0x300, {launch});
}

size_t Count(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

// Waits for as long as it takes: a hang is the test's timeout.
template <typename Condition>
void Await(Condition condition) {
  while (!condition()) usleep(100);
}

bool Readable(const Descriptor& file, int timeout_ms = 0) {
  pollfd wanted = {file.get(), POLLIN};
  return poll(&wanted, 1, timeout_ms) == 1;
}

class Plane : public testing::TestWithParam<std::string_view>, public Rig {
 protected:
  Plane() : Rig({.driver_version = std::string(GetParam())}) {}
  ~Plane() override {
    sim->Close(uvm_);
    client.reset();
    for (const int file : files_) sim->Close(file);
    EXPECT_EQ(sim->Usage(), SimUsage{});
    for (const std::span<uint8_t> view : views_) munmap(view.data(), view.size());
  }

  int Open(Node::Kind kind) { return files_.emplace_back(sim->Open({kind})); }

  uint32_t Alloc(uint32_t parent, uint32_t class_id, uint32_t handle, Fields fields = {}) {
    return client->Alloc(parent, class_id, Make(kClass, class_id, fields).data(), handle);
  }

  uint32_t Control(uint32_t object, uint32_t control, Fields fields) {
    OwnParams params = Make(kControl, control, fields);
    return client->Control(object, params);
  }

  // Every UUID is the GPU's.
  uint32_t Uvm(std::string_view name, Fields fields = {}) {
    OwnParams params = Make(kUvm, abi.Find(name)->number, fields);
    for (const Field& field : params.layout()->special) {
      if (field.role == Role::kGpuUuid) std::ranges::copy(kUuid, params.Bytes(field.name).begin());
    }
    EXPECT_EQ(sim->Ioctl(uvm_, abi.Find(name)->number, params.data()), 0);
    return params.Get("rmStatus");
  }

  uint32_t UvmFree(uint64_t base, uint64_t length) {
    return abi.Find("UVM_FREE")->params->Find("length") == nullptr
               ? Uvm("UVM_FREE", {{"base", base}})
               : Uvm("UVM_FREE", {{"base", base}, {"length", length}});
  }

  uint32_t Arm(uint32_t memory, int file, uint64_t length, uint64_t offset = 0) {
    OwnParams call = Make(kEscape, NV_ESC_RM_MAP_MEMORY,
                          {{"params.hClient", client->handle()},
                           {"params.hDevice", client->device()},
                           {"params.hMemory", memory},
                           {"params.offset", offset},
                           {"params.length", length},
                           {"fd", file}});
    EXPECT_EQ(Ioctl(client->file(), NV_ESC_RM_MAP_MEMORY, call), 0);
    last_address_ = call.Get64("params.pLinearAddress");
    return call.Get("params.status");
  }

  Pages Lend(uint32_t memory, uint64_t length, uint64_t offset = 0,
             Node::Kind kind = Node::Kind::kGpu) {
    const int file = Open(kind);
    Pages pages;
    EXPECT_EQ(Arm(memory, file, length, offset), NV_OK);
    EXPECT_EQ(sim->Map(file, 0, length, pages), 0);
    return pages;
  }

  std::span<uint8_t> View(const Pages& pages, uint64_t length) {
    const int file = pages.descriptor.get();
    void* view = mmap(nullptr, length, PROT_READ | PROT_WRITE,
                      file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, file,
                      static_cast<off_t>(pages.offset));
    EXPECT_NE(view, MAP_FAILED);
    return views_.emplace_back(static_cast<uint8_t*>(view), length);
  }

  uint32_t Pin(uint32_t handle, const void* address, uint64_t length) {
    return Escape(*client, NV_ESC_RM_VID_HEAP_CONTROL,
                  {{"hRoot", client->handle()},
                   {"hObjectParent", client->device()},
                   {"function", NVOS32_FUNCTION_ALLOC_OS_DESCRIPTOR},
                   {"data.AllocOsDesc.hMemory", handle},
                   {"data.AllocOsDesc.flags", NVOS32_ALLOC_FLAGS_MEMORY_HANDLE_PROVIDED},
                   {"data.AllocOsDesc.attr", kSystem},
                   {"data.AllocOsDesc.descriptor", reinterpret_cast<uintptr_t>(address)},
                   {"data.AllocOsDesc.limit", length - 1}});
  }

  uint32_t MapExternal(uint32_t memory, uint64_t base, uint64_t length, uint32_t type = 1) {
    return Uvm("UVM_MAP_EXTERNAL_ALLOCATION", {{"base", base},
                                               {"length", length},
                                               {"gpuAttributesCount", 1},
                                               {"perGpuAttributes[].gpuMappingType", type},
                                               {"hClient", client->handle()},
                                               {"hMemory", memory}});
  }

  void Place(uint32_t memory, uint64_t base, uint64_t length, uint32_t type = 1) {
    ASSERT_EQ(Uvm("UVM_CREATE_EXTERNAL_RANGE", {{"base", base}, {"length", length}}), NV_OK);
    ASSERT_EQ(MapExternal(memory, base, length, type), NV_OK);
  }

  std::span<uint8_t> VideoAt(uint32_t memory, uint64_t base, uint64_t length, uint32_t type = 1) {
    EXPECT_EQ(Memory(memory, length), NV_OK);
    Place(memory, base, length, type);
    return View(Lend(memory, length), length);
  }

  uint32_t MapDma(uint32_t window, uint32_t memory, uint64_t address, uint64_t length) {
    return Escape(*client, NV_ESC_RM_MAP_MEMORY_DMA,
                  {{"hClient", client->handle()},
                   {"hDevice", client->device()},
                   {"hDma", window},
                   {"hMemory", memory},
                   {"length", length},
                   {"flags", 1 << 15},
                   {"dmaOffset", address}});
  }

  void StartUvm() {
    ASSERT_EQ(Uvm("UVM_INITIALIZE", {{"flags", 2}}), NV_OK);
    ASSERT_EQ(Uvm("UVM_REGISTER_GPU"), NV_OK);
    ASSERT_EQ(Alloc(client->device(), FERMI_VASPACE_A, kSpace, {{"flags", 0x48}}), NV_OK);
    ASSERT_EQ(
        Uvm("UVM_REGISTER_GPU_VASPACE", {{"hClient", client->handle()}, {"hVaSpace", kSpace}}),
        NV_OK);
  }

  // In UVM's address space, or else in the device's own through the window kSpace.
  void StartChannel(bool with_uvm = true) {
    if (with_uvm) {
      StartUvm();
      ring_ = VideoAt(kRing, kRingAt, kMib);
    } else {
      ASSERT_EQ(Alloc(client->device(), NV01_MEMORY_VIRTUAL, kSpace), NV_OK);
      ASSERT_EQ(Memory(kRing, kMib), NV_OK);
      ASSERT_EQ(MapDma(kSpace, kRing, kRingAt, kMib), NV_OK);
      ring_ = View(Lend(kRing, kMib), kMib);
    }
    ASSERT_EQ(Memory(kErrors, kPage, NV01_MEMORY_SYSTEM, kSystem), NV_OK);
    errors_ = View(Lend(kErrors, kPage, 0, Node::Kind::kControl), kPage);
    ASSERT_EQ(Alloc(client->subdevice(), 0xc461, kDoorbell), NV_OK);
    doorbell_ = View(Lend(kDoorbell, 0x10000), 0x10000);
    ASSERT_EQ(Alloc(client->device(), 0xa06c, kGroup,
                    {{"engineType", 1}, {"hVASpace", with_uvm ? kSpace : 0}}),
              NV_OK);
    ASSERT_EQ(Alloc(kGroup, 0xc56f, kChannel,
                    {{"gpFifoOffset", kRingAt},
                     {"gpFifoEntries", kEntries},
                     {"hObjectError", kErrors},
                     {"hUserdMemory", kRing},
                     {"userdOffset", kUserd}}),
              NV_OK);
    ASSERT_EQ(Alloc(kChannel, 0xc9c0, kCompute), NV_OK);
    if (with_uvm) {
      ASSERT_EQ(Control(kGroup, 0xa06c0101, {{"bEnable", 1}}), NV_ERR_INVALID_STATE);
      ASSERT_EQ(
          Uvm("UVM_REGISTER_CHANNEL", {{"hClient", client->handle()}, {"hChannel", kChannel}}),
          NV_OK);
    }
    ASSERT_EQ(Control(kGroup, 0xa06c0101, {{"bEnable", 1}}), NV_OK);
    token_ = Ask(kChannel, 0xc36f0108).Get("workSubmitToken");
  }

  static uint32_t Load(std::span<uint8_t> view, uint64_t offset) {
    return __atomic_load_n(reinterpret_cast<uint32_t*>(&view[offset]), __ATOMIC_ACQUIRE);
  }
  static void Store(std::span<uint8_t> view, uint64_t offset, uint32_t value) {
    __atomic_store_n(reinterpret_cast<uint32_t*>(&view[offset]), value, __ATOMIC_RELEASE);
  }

  void Queue(const Words& work) {
    const Words words = work + Semaphore(kFence, ++submitted_, 1);
    const uint64_t slot = (submitted_ - 1) % kEntries, at = kCommands + (slot * kPage);
    std::memcpy(&ring_[at], words.data(), words.size() * 4);
    const uint64_t entry = (kRingAt + at) | (uint64_t{words.size()} << 42);
    std::memcpy(&ring_[slot * 8], &entry, 8);
    Store(ring_, kUserd + 0x8c, submitted_ % kEntries);
  }
  void Ring() { Store(doorbell_, 0x90, token_); }
  bool Done() { return Load(ring_, kFence) == submitted_; }

  // Returns once the executor has looked at every channel after this call began.
  void AwaitLook() {
    for (int look = 0; look < 2; ++look) {
      Store(doorbell_, 0x90, 0);
      Await([&] { return Load(doorbell_, 0x90) != 0; });
    }
  }

  // Returns the Xid, or 0.
  uint32_t Finish() {
    Await([&] { return Done() || Load(errors_, 12) != 0; });
    // The fence orders the copies, but TSan does not see that two mappings are one page.
    sim->Usage();
    return Load(errors_, 8);
  }
  uint32_t Run(const Words& work) {
    Queue(work);
    Ring();
    return Finish();
  }

  void ExpectFault(const Words& work, uint32_t xid, const std::string& cause) {
    testing::internal::CaptureStderr();
    EXPECT_EQ(Run(work), xid);
    const std::string log = testing::internal::GetCapturedStderr();
    EXPECT_NE(log.find(cause), std::string::npos) << log;
    EXPECT_EQ(Load(errors_, 12) >> 16, 0xffffU);
    AwaitLook();
    EXPECT_FALSE(Done());
  }

  Descriptor Listen(uint32_t handle, uint32_t index) {
    const int file = Open(Node::Kind::kGpu);
    const Fields event = {
        {"hSrcResource", client->subdevice()}, {"notifyIndex", index}, {"data", file}};
    EXPECT_EQ(Alloc(client->subdevice(), NV01_EVENT_OS_EVENT, handle, event),
              NV_ERR_OBJECT_NOT_FOUND);
    OwnParams call =
        Make(kEscape, NV_ESC_ALLOC_OS_EVENT, {{"hClient", client->handle()}, {"fd", file}});
    EXPECT_EQ(Ioctl(file, NV_ESC_ALLOC_OS_EVENT, call), 0);
    EXPECT_EQ(call.Get("Status"), NV_OK);
    EXPECT_EQ(Alloc(client->subdevice(), NV01_EVENT_OS_EVENT, handle, event), NV_OK);
    Descriptor events(-1);
    EXPECT_EQ(sim->Events(file, events), 0);
    return events;
  }

  const int uvm_ = sim->Open({Node::Kind::kUvm});
  std::vector<int> files_;
  std::vector<std::span<uint8_t>> views_;
  std::span<uint8_t> ring_, errors_, doorbell_;
  uint64_t last_address_ = 0;
  uint32_t token_ = 0;
  uint32_t submitted_ = 0;
};
INSTANTIATE_TEST_SUITE_P(Simulator, Plane, testing::ValuesIn(Abi::DistinctVersions()));

TEST_P(Plane, AllOfTheMemoryCostsNothingUntilTouched) {
  const size_t files = Count("/proc/self/fd"), threads = Count("/proc/self/task");
  constexpr uint64_t kAll = kMib << 17;
  ASSERT_EQ(Memory(kA, kAll), NV_OK);
  EXPECT_EQ(Count("/proc/self/fd"), files);
  const Pages pages = Lend(kA, kAll);
  View(pages, kAll).back() = 1;
  struct stat status = {};
  ASSERT_EQ(fstat(pages.descriptor.get(), &status), 0);
  EXPECT_LE(status.st_blocks * 512, int64_t{2 * kMib});
  EXPECT_NE(ftruncate(pages.descriptor.get(), 0), 0);
  EXPECT_EQ(Count("/proc/self/task"), threads);

  ASSERT_EQ(Free(kA), NV_OK);
  ASSERT_EQ(Memory(kA, kAll), NV_OK);
  EXPECT_EQ(View(Lend(kA, kAll), kAll).back(), 0);
}

TEST_P(Plane, ChecksMappingsAsTheDriverDoes) {
  ASSERT_EQ(Memory(kA, 4 * kPage), NV_OK);
  ASSERT_EQ(Memory(kB, 4 * kPage, NV01_MEMORY_SYSTEM, kSystem), NV_OK);
  const int gpu = Open(Node::Kind::kGpu), control = Open(Node::Kind::kControl);
  Pages pages;
  EXPECT_EQ(sim->Map(gpu, 0, kPage, pages), -EINVAL);
  EXPECT_EQ(Arm(kA, control, kPage), NV_ERR_INVALID_ARGUMENT);
  EXPECT_EQ(Arm(kB, gpu, kPage), NV_ERR_INVALID_ARGUMENT);
  EXPECT_EQ(Arm(kA, 3, kPage), NV_ERR_INVALID_ARGUMENT);
  EXPECT_EQ(Arm(kA, gpu, 5 * kPage), NV_ERR_INVALID_LIMIT);
  EXPECT_EQ(Arm(kA, gpu, UINT64_MAX, kPage), NV_ERR_INVALID_LIMIT);
  ASSERT_EQ(Arm(kA, gpu, 2 * kPage), NV_OK);
  EXPECT_EQ(Arm(kA, gpu, 2 * kPage), NV_ERR_STATE_IN_USE);
  EXPECT_EQ(sim->Map(gpu, 0, kPage, pages), -ENXIO);
  EXPECT_EQ(sim->Map(gpu, kPage, 2 * kPage, pages), -EINVAL);
  ASSERT_EQ(Arm(kB, control, kPage), NV_OK);
  EXPECT_EQ(sim->Map(control, 0, 5 * kPage, pages), -ERANGE);
  EXPECT_EQ(sim->Map(control, 0, 4 * kPage, pages), 0);

  const auto unmap = [&](uint64_t address) {
    return Escape(*client, NV_ESC_RM_UNMAP_MEMORY,
                  {{"hClient", client->handle()},
                   {"hDevice", client->device()},
                   {"hMemory", kB},
                   {"pLinearAddress", address}});
  };
  EXPECT_EQ(Escape(*client, NV_ESC_RM_UPDATE_DEVICE_MAPPING_INFO,
                   {{"hClient", client->handle()},
                    {"hDevice", client->device()},
                    {"hMemory", kB},
                    {"pOldCpuAddress", last_address_},
                    {"pNewCpuAddress", 0x7000}}),
            NV_OK);
  EXPECT_EQ(unmap(last_address_), NV_ERR_OBJECT_NOT_FOUND);
  EXPECT_EQ(unmap(0x7000), NV_OK);
  EXPECT_EQ(unmap(0x7000), NV_ERR_OBJECT_NOT_FOUND);
}

TEST_P(Plane, AllocMemoryArmsAFile) {
  const int gpu = Open(Node::Kind::kGpu), target = Open(Node::Kind::kControl);
  ASSERT_EQ(Ioctl(gpu, NV_ESC_REGISTER_FD,
                  Make(kEscape, NV_ESC_REGISTER_FD, {{"ctl_fd", client->file()}})),
            0);
  OwnParams call = Make(kEscape, NV_ESC_RM_ALLOC_MEMORY,
                        {{"params.hRoot", client->handle()},
                         {"params.hObjectParent", client->device()},
                         {"params.hObjectNew", kA},
                         {"params.hClass", NV01_MEMORY_SYSTEM},
                         {"params.limit", kPage - 1},
                         {"fd", target}});
  ASSERT_EQ(Ioctl(gpu, NV_ESC_RM_ALLOC_MEMORY, call), 0);
  Pages pages;
  ASSERT_EQ(sim->Map(target, 0, kPage, pages), 0);
  View(pages, kPage)[9] = 9;
  EXPECT_EQ(View(Lend(kA, kPage, 0, Node::Kind::kControl), kPage)[9], 9);
}

TEST_P(Plane, PagesAreInUseUntilTheLastDescriptorAndMappingGo) {
  ASSERT_EQ(Memory(kA, kPage), NV_OK);
  Pages first = Lend(kA, kPage), second = Lend(kA, kPage);
  void* view = mmap(nullptr, kPage, PROT_READ, MAP_SHARED, first.descriptor.get(), 0);
  first.descriptor = Descriptor(-1);
  ASSERT_EQ(Free(kA), NV_OK);
  EXPECT_TRUE(first.in_use());
  munmap(view, kPage);
  EXPECT_FALSE(first.in_use());
  EXPECT_TRUE(second.in_use());
  second.descriptor = Descriptor(-1);
  EXPECT_FALSE(second.in_use());
}

TEST_P(Plane, APartStartsAtOffsetZeroUnlessItIsMappedAlready) {
  StartChannel();
  ASSERT_EQ(Memory(kA, 4 * kPage), NV_OK);
  Place(kA, kAAt, 4 * kPage);
  Store(ring_, kScratch, 77);
  ASSERT_EQ(Run(Copy(kAAt + kPage, kRingAt + kScratch, 4)), 0U);
  {
    const Pages part = Lend(kA, kPage, kPage);
    EXPECT_EQ(part.offset, 0U);
    uint32_t word = 0;
    ASSERT_EQ(pread(part.descriptor.get(), &word, 4, 0), 4);
    EXPECT_EQ(word, 77U);
    ASSERT_EQ(pwrite(part.descriptor.get(), &word, 4, 8), 4);
    ASSERT_EQ(Run(Copy(kAAt, kAAt + kPage + 8, 4)), 0U);
    const int file = Open(Node::Kind::kGpu);
    Pages around;
    ASSERT_EQ(Arm(kA, file, 4 * kPage), NV_OK);
    EXPECT_EQ(sim->Map(file, 0, 4 * kPage, around), -EBUSY);
  }
  const std::span<uint8_t> whole = View(Lend(kA, 4 * kPage), 4 * kPage);
  EXPECT_EQ(Load(whole, 0), 77U);
  const Pages part = Lend(kA, kPage, kPage);
  EXPECT_EQ(part.offset, kPage);
  EXPECT_EQ(Load(View(part, kPage), 8), 77U);
}

TEST_P(Plane, CopiesThroughVideoAndPinnedMemory) {
  constexpr uint64_t kSize = 6 * kMib;
  StartChannel();
  ASSERT_EQ(Memory(kA, kSize), NV_OK);
  Place(kA, kAAt, kSize);
  const std::span<uint8_t> own = View({}, 2 * kSize);
  for (uint64_t i = 0; i < kSize; i += 509) own[i] = static_cast<uint8_t>(i % 251);
  ASSERT_EQ(Pin(kB, own.data(), own.size()), NV_OK);
  Place(kB, kBAt, own.size());
  // UVM's mappings keep both.
  ASSERT_EQ(Free(kA), NV_OK);
  ASSERT_EQ(Free(kB), NV_OK);
  EXPECT_EQ(sim->Usage().video_bytes, kSize + kMib);
  EXPECT_EQ(sim->Usage().pinned_bytes, own.size());
  ASSERT_EQ(Run(Copy(kAAt, kBAt, kSize) + Copy(kBAt + kSize, kAAt, kSize)), 0U);
  EXPECT_EQ(std::memcmp(own.data(), &own[kSize], kSize), 0);
  ASSERT_EQ(UvmFree(kAAt, kSize), NV_OK);
  ASSERT_EQ(Uvm("UVM_UNMAP_EXTERNAL", {{"base", kBAt}, {"length", own.size()}}), NV_OK);
  EXPECT_EQ(sim->Usage().video_bytes, kMib);
  EXPECT_EQ(sim->Usage().pinned_bytes, 0U);
}

TEST_P(Plane, RefusesToPinWhatIsNotThere) {
  const std::span<uint8_t> own = View({}, 4 * kPage);
  EXPECT_EQ(Pin(kA, &own[8], kPage), NV_ERR_NOT_SUPPORTED);
  EXPECT_EQ(Pin(kA, own.data(), 0), NV_ERR_INVALID_LIMIT);
  EXPECT_EQ(Pin(kA, nullptr, kPage), NV_ERR_INVALID_ADDRESS);
  ASSERT_EQ(munmap(&own[kPage], kPage), 0);
  EXPECT_EQ(Pin(kA, own.data(), own.size()), NV_ERR_INVALID_ADDRESS);
  ASSERT_EQ(Pin(kA, own.data(), kPage), NV_OK);
  EXPECT_EQ(Arm(kA, Open(Node::Kind::kControl), kPage), NV_ERR_NOT_SUPPORTED);
}

TEST_P(Plane, PagesMayGoAsSoonAsTheirFreeReturns) {
  StartChannel();
  const std::span<uint8_t> own = View({}, kMib);
  ASSERT_EQ(Pin(kA, own.data(), kMib), NV_OK);
  Place(kA, kAAt, kMib);
  ASSERT_EQ(Free(kA), NV_OK);
  Store(ring_, kScratch, 5);
  // One line, written four billion times.
  Queue(Method(4, 0x41c, {UINT32_MAX}) + Copy(kAAt, kRingAt + kScratch, kPage, 0x382));
  Ring();
  const volatile uint8_t* const first = own.data();
  Await([&]() __attribute__((no_sanitize("thread"))) { return *first == 5; });  // Amid the copy.
  ASSERT_EQ(UvmFree(kAAt, kMib), NV_OK);
  ASSERT_EQ(mprotect(own.data(), kMib, PROT_NONE), 0);
  EXPECT_EQ(Finish(), 31U);
}

TEST_P(Plane, FillsRemapsAndCopiesRectangles) {
  StartChannel();
  const std::span<uint8_t> a = VideoAt(kA, kAAt, kMib);
  ASSERT_EQ(Run(Method(4, 0x700, {0xaabbccdd, 0, 0x30004}) + Copy(kAAt + 4, 0, 50'001, 0x502)), 0U);
  EXPECT_EQ(std::ranges::count(a, 0xdd), 50'001);
  EXPECT_EQ(Load(a, 0), 0U);
  EXPECT_EQ(Load(a, 4 * 50'001), 0xaabbccddU);

  // Of each pair of bytes: the second, nothing, the constant B, the first.
  std::iota(&ring_[kScratch], &ring_[kScratch + 64], 1);
  ASSERT_EQ(Run(Method(4, 0x704, {0xee, 0x3100561}) + Copy(kAAt + 4, kRingAt + kScratch, 2, 0x582)),
            0U);
  EXPECT_EQ(Load(a, 4), 0x01eecc02U);
  EXPECT_EQ(Load(a, 8), 0x03eecc04U);

  constexpr uint64_t kFar = kMib / 2;
  ASSERT_EQ(Run(Method(4, 0x410, {16, 8, 0, 2}) + Copy(kAAt + kFar, kRingAt + kScratch, 3, 0x382)),
            0U);
  EXPECT_EQ(Load(a, kFar), 0x030201U);
  EXPECT_EQ(Load(a, kFar + 8), 0x131211U);
}

TEST_P(Plane, WritesInlineDataAndReleasesSemaphores) {
  StartChannel();
  constexpr uint64_t kAt = kRingAt + kScratch;
  ASSERT_EQ(Run(Method(1, 0, {0xc9c0}) + Method(1, 0x180, {6, 1, High(kAt), Low(kAt)}) +
                Method(1, 0x1b0, {1, 0x11111111, 0x22222222}, 5) +
                Method(1, 0x1b00, {High(kAt), Low(kAt + 16), 7, 0}) +
                Method(4, 0x240, {High(kAt), Low(kAt + 32), 8}) + Words{0x80088000 | (0x300 / 4)} +
                Semaphore(kScratch + 48, 0x1'0000'0009, 0x1000001) +
                Semaphore(kScratch + 48, 3, 0xa8000006)),
            0U);
  EXPECT_EQ(Load(ring_, kScratch), 0x11111111U);
  EXPECT_EQ(Load(ring_, kScratch + 4), 0x2222U);
  EXPECT_EQ(Load(ring_, kScratch + 16), 7U);
  EXPECT_NE(Load(ring_, kScratch + 24) | Load(ring_, kScratch + 28), 0U);
  EXPECT_EQ(Load(ring_, kScratch + 32), 8U);
  EXPECT_EQ(Load(ring_, kScratch + 48), 12U);
  EXPECT_EQ(Load(ring_, kScratch + 52), 1U);
}

TEST_P(Plane, WorkWaitsForTheDoorbellAndForSemaphores) {
  StartChannel();
  Queue({});
  AwaitLook();
  EXPECT_FALSE(Done());
  Ring();
  ASSERT_EQ(Finish(), 0U);

  Store(ring_, kGate, 0xfffffff0);
  Queue(Semaphore(kGate, 2, 3));
  Ring();
  Await([&] { return Load(ring_, kUserd + 0x88) == 2; });
  AwaitLook();
  EXPECT_FALSE(Done());
  Store(ring_, kGate, 3);
  ASSERT_EQ(Finish(), 0U);
  for (uint32_t i = 0; i < 2 * kEntries; ++i) ASSERT_EQ(Run({}), 0U);
}

TEST_P(Plane, ABadAddressFaults) {
  StartChannel();
  VideoAt(kA, kAAt, kPage);
  ExpectFault(Copy(kAAt + 8, kRingAt, kPage), 31, "a write to 0x7f0000001000, which is not mapped");
}

TEST_P(Plane, AWriteToAReadOnlyMappingFaults) {
  StartChannel();
  VideoAt(kA, kAAt, kPage, 3);
  ASSERT_EQ(Run(Copy(kRingAt + kScratch, kAAt, 4)), 0U);
  ExpectFault(Copy(kAAt, kRingAt, 4), 31, "is read-only");
}

TEST_P(Plane, APhysicalAddressFaults) {
  StartChannel();
  ExpectFault(Copy(kRingAt + kScratch, 0, 4, 0x1182), 39, "physical address");
}

TEST_P(Plane, AKernelFaultsAndWakesWhoeverWaits) {
  StartChannel();
  const Descriptor errors = Listen(kA, 37), work = Listen(kB, 0x8000000 | 35);
  ASSERT_EQ(Control(client->subdevice(), 0x20800301, {{"event", 37}, {"action", 2}}), NV_OK);
  ExpectFault(Method(1, 0x2b4, {0}) + Method(1, 0x2c0, {9}), 13, "a kernel launch");
  EXPECT_TRUE(Readable(errors));
  EXPECT_TRUE(Readable(work));
}

TEST_P(Plane, TheNonStallInterruptFiresEvents) {
  StartChannel();
  EXPECT_EQ(Control(client->subdevice(), 0x20800301, {{"event", 35}, {"action", 2}}),
            NV_ERR_INVALID_STATE);
  const Descriptor events = Listen(kA, 0x8000000 | 35), other = Listen(kB, 0x8000000 | 26);
  ASSERT_EQ(Control(client->subdevice(), 0x20800301, {{"event", 35}, {"action", 2}}), NV_OK);
  ASSERT_EQ(Run({}), 0U);
  AwaitLook();
  EXPECT_FALSE(Readable(events));
  ASSERT_EQ(Run(Method(0, 0x20, {0})), 0U);
  EXPECT_TRUE(Readable(events, -1));
  uint64_t count = 0;
  EXPECT_EQ(read(events.get(), &count, 8), 8);
  EXPECT_EQ(read(events.get(), &count, 8), -1);

  ASSERT_EQ(Free(kA), NV_OK);
  ASSERT_EQ(Run(Method(0, 0x20, {0})), 0U);
  AwaitLook();
  EXPECT_FALSE(Readable(events));
  EXPECT_FALSE(Readable(other));
}

TEST_P(Plane, ManagedMemoryLastsAsLongAsItsMapping) {
  Pages pages;
  EXPECT_EQ(sim->Map(uvm_, kAAt, kPage, pages), -EBADFD);
  StartChannel();
  EXPECT_EQ(sim->Map(uvm_, kRingAt, kPage, pages), -EADDRINUSE);
  ASSERT_EQ(sim->Map(uvm_, kAAt, 3 * kPage, pages), 0);
  EXPECT_EQ(pages.offset, kAAt);
  const std::span<uint8_t> managed = View(pages, 3 * kPage);
  managed[kPage] = 4;
  ASSERT_EQ(Run(Copy(kAAt + (2 * kPage), kAAt + kPage, 1)), 0U);
  EXPECT_EQ(managed[2 * kPage], 4);
  EXPECT_EQ(Uvm("UVM_MIGRATE", {{"base", kAAt}, {"length", 3 * kPage}}), NV_OK);
  EXPECT_EQ(Uvm("UVM_SET_ACCESSED_BY", {{"requestedBase", kAAt}, {"length", kPage}}), NV_OK);
  EXPECT_EQ(UvmFree(kAAt, 3 * kPage), NV_ERR_INVALID_ADDRESS);

  sim->Unmapped(uvm_, kAAt + kPage, kPage);
  EXPECT_EQ(sim->Usage().uvm_bytes, 2 * kPage);
  EXPECT_EQ(Uvm("UVM_MIGRATE", {{"base", kAAt}, {"length", 3 * kPage}}), NV_ERR_INVALID_ADDRESS);
  ASSERT_EQ(Run(Copy(kAAt, kAAt + (2 * kPage), 1)), 0U);
  EXPECT_EQ(managed[0], 4);
  EXPECT_EQ(managed[kPage], 0);
  ExpectFault(Copy(kAAt, kAAt + kPage, 1), 31, "a read of 0x7f0000001000");
}

TEST_P(Plane, ASemaphorePoolIsMappedWholeAndFreedAfter) {
  StartChannel();
  ASSERT_EQ(Uvm("UVM_ALLOC_SEMAPHORE_POOL", {{"base", kAAt}, {"length", 2 * kPage}}), NV_OK);
  Pages pages;
  EXPECT_EQ(sim->Map(uvm_, kAAt, kPage, pages), -EADDRINUSE);
  ASSERT_EQ(sim->Map(uvm_, kAAt, 2 * kPage, pages), 0);
  ASSERT_EQ(Uvm("UVM_MIGRATE", {{"flags", 1}, {"semaphoreAddress", kAAt}, {"semaphorePayload", 6}}),
            NV_OK);
  ASSERT_EQ(Run(Copy(kAAt + 8, kAAt, 4)), 0U);
  EXPECT_EQ(Load(View(pages, kPage), 8), 6U);
  EXPECT_EQ(UvmFree(kAAt, 2 * kPage), NV_ERR_INVALID_ARGUMENT);
  sim->Unmapped(uvm_, kAAt, 2 * kPage);
  EXPECT_EQ(UvmFree(kAAt, 2 * kPage), NV_OK);
}

TEST_P(Plane, UvmChecksRangesAndHandles) {
  StartUvm();
  EXPECT_EQ(Uvm("UVM_REGISTER_GPU"), NV_ERR_INVALID_DEVICE);
  ASSERT_EQ(Memory(kA, kPage), NV_OK);
  EXPECT_EQ(MapExternal(kA, kAAt, kPage), NV_ERR_INVALID_ADDRESS);
  const auto create = [&](uint64_t base, uint64_t length) {
    return Uvm("UVM_CREATE_EXTERNAL_RANGE", {{"base", base}, {"length", length}});
  };
  EXPECT_EQ(create(kAAt + 1, kPage), NV_ERR_INVALID_ADDRESS);
  EXPECT_EQ(create(kAAt, -kPage), NV_ERR_INVALID_ADDRESS);
  ASSERT_EQ(create(kAAt, 2 * kPage), NV_OK);
  EXPECT_EQ(create(kAAt + kPage, 2 * kPage), kAddressInUse);
  EXPECT_EQ(MapExternal(kA, kAAt, 2 * kPage), kInvalidOffset);
  EXPECT_EQ(MapExternal(kB, kAAt, kPage), NV_ERR_OBJECT_NOT_FOUND);
  const SimHandles other = sim->AddProcess(0, {900, kMib});
  EXPECT_EQ(Uvm("UVM_MAP_EXTERNAL_ALLOCATION", {{"base", kAAt},
                                                {"length", kPage},
                                                {"gpuAttributesCount", 1},
                                                {"hClient", other.client},
                                                {"hMemory", other.memory}}),
            NV_ERR_INSUFFICIENT_PERMISSIONS);
  ASSERT_EQ(MapExternal(kA, kAAt, kPage), NV_OK);
  ASSERT_EQ(Free(kA), NV_OK);
  ASSERT_EQ(Uvm("UVM_UNREGISTER_GPU"), NV_OK);
  EXPECT_EQ(sim->Usage().video_bytes, 0U);
}

TEST_P(Plane, DmaMappingsGoWithTheirMemory) {
  StartChannel(false);
  ASSERT_EQ(Memory(kA, kPage), NV_OK);
  EXPECT_EQ(MapDma(kSpace, kA, kRingAt, kPage), NV_ERR_NO_MEMORY);
  EXPECT_EQ(MapDma(kSpace, kA, kAAt, 2 * kPage), NV_ERR_INVALID_LIMIT);
  ASSERT_EQ(MapDma(kSpace, kA, kAAt, kPage), NV_OK);
  ASSERT_EQ(Escape(*client, NV_ESC_RM_UNMAP_MEMORY_DMA,
                   {{"hClient", client->handle()},
                    {"hDevice", client->device()},
                    {"hDma", kSpace},
                    {"hMemory", kA},
                    {"dmaOffset", kAAt}}),
            NV_OK);
  ASSERT_EQ(MapDma(kSpace, kA, kAAt, kPage), NV_OK);
  ASSERT_EQ(Run(Copy(kAAt, kRingAt, 4)), 0U);
  ASSERT_EQ(Free(kA), NV_OK);
  EXPECT_EQ(sim->Usage().video_bytes, kMib);
  ExpectFault(Copy(kAAt, kRingAt, 4), 31, "is not mapped");
}

}  // namespace
}  // namespace gpukit::rm
