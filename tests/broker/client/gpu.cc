#include "tests/broker/client/gpu.h"

#include <sys/mman.h>
#include <unistd.h>

#include <initializer_list>

#include "tests/broker/client/start.h"

namespace client {
namespace {

enum : uint32_t { kSpace = 0xd0000000, kRing, kErrors, kDoorbell, kGroup, kChannel, kCompute };

// The ring's memory starts with kEntries entries. These are offsets into it.
constexpr uint32_t kEntries = 8;
constexpr uint64_t kControlPage = 0x1000;
constexpr uint64_t kFence = 0x2000;
constexpr uint64_t kCommands = 0x3000;
constexpr uint64_t kRingBytes = 0x10000;

using Uuid = std::array<uint8_t, 16>;

struct Nvos02 {
  uint32_t root, parent, object, object_class, flags;
  void* memory;
  uint64_t limit;
  uint32_t status;
  alignas(8) int fd;
};

struct Nvos33 {
  uint32_t client, device, memory;
  uint64_t offset, length, address;
  uint32_t status, flags;
  int fd;
};

struct UvmRange {
  uint64_t base, length;
  uint32_t status;
};

struct UvmGpuAttributes {
  Uuid uuid;
  uint32_t mapping_type, rest[4];
};

struct UvmMapExternal {
  uint64_t base, length, offset;
  UvmGpuAttributes gpus[32];
  uint64_t gpu_count;
  int control_fd;
  uint32_t client, memory, status;
};

struct UvmPool {
  uint64_t base, length;
  UvmGpuAttributes gpus[32];
  uint64_t gpu_count;
  uint32_t status;
};

struct UvmRegisterGpu {
  Uuid uuid;
  uint32_t numa[2];
  int control_fd;
  uint32_t client, partition, status;
};

struct UvmRegisterSpace {
  Uuid uuid;
  int control_fd;
  uint32_t client, space, status;
};

struct UvmRegisterChannel {
  Uuid uuid;
  int control_fd;
  uint32_t client, channel;
  uint64_t base, length;
  uint32_t status;
};

static_assert(sizeof(Nvos02) == 56 && sizeof(Nvos33) == 56 && sizeof(UvmMapExternal) == 1200 &&
              sizeof(UvmPool) == 1184 && sizeof(UvmRegisterChannel) == 56);

uint32_t Low(uint64_t value) { return static_cast<uint32_t>(value); }
uint32_t High(uint64_t value) { return static_cast<uint32_t>(value >> 32); }

void Method(std::vector<uint32_t>& commands, uint32_t subchannel, uint32_t method,
            std::initializer_list<uint32_t> data) {
  commands.push_back((1 << 29) | (Low(data.size()) << 16) | (subchannel << 13) | (method / 4));
  commands.insert(commands.end(), data);
}

void AddCopy(std::vector<uint32_t>& commands, uint64_t to, uint64_t from, uint64_t length) {
  Method(commands, 4, 0x400, {High(from), Low(from), High(to), Low(to)});
  Method(commands, 4, 0x418, {Low(length)});
  Method(commands, 4, 0x300, {0x182});  // LAUNCH_DMA: one line, pitch to pitch.
}

uint32_t Load(Bytes view, uint64_t offset) {
  return __atomic_load_n(reinterpret_cast<uint32_t*>(&view[offset]), __ATOMIC_ACQUIRE);
}

void Store(Bytes view, uint64_t offset, uint32_t value) {
  __atomic_store_n(reinterpret_cast<uint32_t*>(&view[offset]), value, __ATOMIC_RELEASE);
}

Bytes View(void* address, uint64_t length) {
  return address == MAP_FAILED ? Bytes() : Bytes(static_cast<uint8_t*>(address), length);
}

}  // namespace

template <typename T>
uint32_t Gpu::Uvm(unsigned request, T& params) const {
  Require(ioctl(uvm_, request, &params) == 0, "a UVM call");
  return params.status;
}

Gpu::Gpu() {
  std::string listing;
  rm_ = Start(listing);
  std::array<CardInfo, 32> cards = {};
  Require(Escape(rm_.fd, 200, cards), "CARD_INFO");
  minor_ = cards[0].minor_number;
  registered_ = OpenGpu();
  Require(Escape(registered_, 201, rm_.fd), "REGISTER_FD");
  Words<268> uuid = {0, /*binary=*/2};
  Require(rm_.Control(kSubdevice, 0x2080014a, uuid) == 0, "GET_GID_INFO");
  std::memcpy(uuid_.data(), &uuid[3], uuid_.size());

  uvm_ = OpenUvm();
  Words<16> initialize = {};
  Require(ioctl(uvm_, 0x30000001, &initialize) == 0 && initialize == Words<16>{}, "UVM_INITIALIZE");
  UvmRegisterGpu gpu = {.uuid = uuid_, .control_fd = -1};
  Require(Uvm(0x25, gpu) == 0, "UVM_REGISTER_GPU");
  Words<48> space = {0, /*owned by UVM, with page faults=*/0x48};
  Require(rm_.Alloc(kDevice, kSpace, 0x90f1, &space) == 0, "allocating an address space");
  UvmRegisterSpace registration = {uuid_, rm_.fd, rm_.client, kSpace};
  Require(Uvm(0x19, registration) == 0, "UVM_REGISTER_GPU_VASPACE");
}

int Gpu::OpenGpu() const { return OpenNode("/dev/nvidia" + std::to_string(minor_), minor_); }

int Gpu::Arm(uint32_t memory, uint64_t length, bool video) const {
  Nvos33 call = {rm_.client, kDevice, memory, 0, length};
  call.fd = video ? OpenGpu() : OpenNode("/dev/nvidiactl", 255);
  Require(Escape(rm_.fd, 0x4e, call) && call.status == 0, "RM_MAP_MEMORY");
  return call.fd;
}

Bytes Gpu::TryMap(uint32_t memory, uint64_t length, bool video) const {
  const int fd = Arm(memory, length, video);
  const Bytes view = View(mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0), length);
  const int error = errno;
  close(fd);
  errno = error;
  return view;
}

Bytes Gpu::Map(uint32_t memory, uint64_t length, bool video) const {
  const Bytes view = TryMap(memory, length, video);
  Require(!view.empty(), "mmap");
  return view;
}

int64_t Gpu::Pin(uint32_t handle, Bytes pages) const {
  constexpr uint32_t kFlags = (1 << 4) | (1 << 12) | (1 << 30);  // Scattered, cached, not mapped.
  Nvos02 call = {rm_.client, kDevice, handle, 0x71, kFlags, pages.data(), pages.size() - 1, 0, -1};
  if (!Escape(registered_, 0x27, call)) return -errno;
  Require(call.memory == pages.data(), "keeping the caller's address");
  return call.status;
}

int Gpu::Export(uint32_t memory) const {
  const int fd = OpenNode("/dev/nvidiactl", 255);
  Words<24> call = {/*an RM object=*/1, kDevice, kDevice, memory, static_cast<uint32_t>(fd)};
  Require(rm_.Control(rm_.client, 0x3d05, call) == 0, "EXPORT_OBJECT_TO_FD");
  return fd;
}

uint32_t Gpu::Import(int fd, uint32_t handle) const {
  Words<20> call = {static_cast<uint32_t>(fd), /*an RM object=*/1, kDevice, kDevice, handle};
  return rm_.Control(rm_.client, 0x3d06, call);
}

uint64_t Gpu::Reserve(uint64_t length) {
  const uint64_t address = next_address_;
  next_address_ += (length / (2 * kMiB) + 1) * 2 * kMiB;
  return address;
}

uint64_t Gpu::Place(uint32_t memory, uint64_t length) {
  UvmRange range = {Reserve(length), length};
  Require(Uvm(0x49, range) == 0, "UVM_CREATE_EXTERNAL_RANGE");
  UvmMapExternal map = {range.base, length, 0, {{uuid_, 1}}, 1, rm_.fd, rm_.client, memory};
  Require(Uvm(0x21, map) == 0, "UVM_MAP_EXTERNAL_ALLOCATION");
  return range.base;
}

uint32_t Gpu::FreeRange(uint64_t address, uint64_t length) const {
  UvmRange range = {address, length};
  return Uvm(0x22, range);
}

Bytes Gpu::MapUvm(uint64_t length, bool pool) {
  UvmPool call = {Reserve(length), length, {{uuid_, 1}}, 1};
  Require(!pool || Uvm(0x44, call) == 0, "UVM_ALLOC_SEMAPHORE_POOL");
  return View(mmap(reinterpret_cast<void*>(call.base), length, PROT_READ | PROT_WRITE,
                   MAP_SHARED | MAP_FIXED, uvm_, static_cast<off_t>(call.base)),
              length);
}

uint32_t Gpu::AllocContext(uint32_t group) const {
  Words<20> group_params = {0, 0, kSpace, /*graphics engine=*/1};
  Words<360> channel = {kErrors, 0, Low(ring_address_), High(ring_address_), kEntries};
  channel[8] = kRing;
  channel[16] = kControlPage;
  Words<16> compute = {};
  uint32_t status = rm_.Alloc(kDevice, group, 0xa06c, &group_params);
  if (status == 0) status = rm_.Alloc(group, group + 1, hopper_ ? 0xc86f : 0xc56f, &channel);
  if (status == 0) status = rm_.Alloc(group + 1, group + 2, hopper_ ? 0xcbc0 : 0xc9c0, &compute);
  return status;
}

void Gpu::StartChannel() {
  Words<16> architecture = {};
  Require(rm_.Control(kSubdevice, 0x20801701, architecture) == 0, "MC_GET_ARCH_INFO");
  hopper_ = architecture[0] == 0x180;
  if (hopper_) next_address_ += uint64_t{1} << 44;  // Beyond the 40 bits of earlier chips' rings.
  Require(AllocMemory(rm_, kRing, kRingBytes) == 0 &&
              AllocMemory(rm_, kErrors, kPage, false) == 0 &&
              rm_.Alloc(kSubdevice, kDoorbell, hopper_ ? 0xc661 : 0xc461, nullptr) == 0,
          "allocating the channel's memory");
  ring_address_ = Place(kRing, kRingBytes);
  ring_ = Map(kRing, kRingBytes, true);
  errors_ = Map(kErrors, kPage, false);
  doorbell_ = Map(kDoorbell, 0x10000, true);

  Require(AllocContext(kGroup) == 0, "allocating a channel");
  UvmRegisterChannel registration = {uuid_, rm_.fd, rm_.client, kChannel};
  Require(Uvm(0x1b, registration) == 0, "UVM_REGISTER_CHANNEL");
  std::array<uint8_t, 2> enable = {1};
  Require(rm_.Control(kGroup, 0xa06c0101, enable) == 0, "GPFIFO_SCHEDULE");
  Require(rm_.Control(kChannel, 0xc36f0108, token_) == 0, "GET_WORK_SUBMIT_TOKEN");
  if (!hopper_) return;
  const uint64_t extended_base = (ring_address_ >> 40 << 8) | (uint64_t{4} << 32);
  std::memcpy(&ring_[size_t{8} * submitted_++], &extended_base, 8);
}

uint64_t Gpu::Entry(uint64_t offset, const std::vector<uint32_t>& commands) {
  std::memcpy(&ring_[offset], commands.data(), commands.size() * 4);
  return (ring_address_ + offset) % (uint64_t{1} << 40) | (uint64_t{commands.size()} << 42);
}

void Gpu::Ring() {
  Store(ring_, kControlPage + 0x8c, submitted_ % kEntries);  // GP_PUT.
  Store(doorbell_, 0x90, token_);
}

uint32_t Gpu::Run(std::vector<uint32_t> commands) {
  const uint64_t slot = submitted_++ % kEntries;
  const uint64_t fence = ring_address_ + kFence;
  Method(commands, 0, 0x5c, {Low(fence), High(fence), submitted_, 0, /*release=*/1});
  const uint64_t entry = Entry(kCommands + slot * kPage, commands);
  std::memcpy(&ring_[slot * 8], &entry, 8);
  Ring();
  while (Load(ring_, kFence) != submitted_ && Load(errors_, 12) == 0) usleep(50);
  return Load(errors_, 8);
}

uint32_t Gpu::Copy(uint64_t to, uint64_t from, uint64_t length) {
  std::vector<uint32_t> commands;
  AddCopy(commands, to, from, length);
  return Run(std::move(commands));
}

uint32_t Gpu::Grind(uint64_t to, uint64_t from, uint64_t length) {
  if (grinding_ == 0) {
    constexpr uint32_t kAdd = 6 | (5 << 27) | (1U << 31);
    const uint64_t fence = ring_address_ + kFence;
    std::vector<uint32_t> commands;
    for (int i = 0; i < 512; ++i) {
      AddCopy(commands, to, from, length);
      Method(commands, 0, 0x5c, {Low(fence), High(fence), 1, 0, kAdd});
    }
    grinding_ = Entry(kCommands, commands);
  }
  while ((submitted_ + 1) % kEntries != Load(ring_, kControlPage + 0x88)) {  // GP_GET.
    std::memcpy(&ring_[size_t{8} * (submitted_++ % kEntries)], &grinding_, 8);
  }
  Ring();
  Require(Load(errors_, 12) == 0, "copying");
  return Load(ring_, kFence);
}

void Gpu::AskForLongSlice() const {
  uint64_t microseconds = 1'000'000;
  Require(rm_.Control(kGroup, 0xa06c0103, microseconds) == 0, "SET_TIMESLICE");
}

void Gpu::EnableChannel() const {
  Words<536> enable = {/*disable=*/0, /*channels=*/1};
  enable[6] = rm_.client;
  enable[70] = kChannel;
  Require(rm_.Control(kSubdevice, 0x2080110b, enable) == 0, "DISABLE_CHANNELS");
  std::array<uint8_t, 2> schedule = {1};
  Require(rm_.Control(kGroup, 0xa06c0101, schedule) == 0, "GPFIFO_SCHEDULE");
}

int Gpu::Listen(uint32_t handle) const {
  constexpr uint32_t kNonStall = 35;
  const int fd = OpenGpu();
  Words<16> os_event = {rm_.client, 0, static_cast<uint32_t>(fd)};
  Require(Escape(fd, 0xce, os_event) && os_event[3] == 0, "ALLOC_OS_EVENT");
  Words<24> event = {rm_.client, kSubdevice, 0x79, 0x8000000 | kNonStall,
                     static_cast<uint32_t>(fd)};
  Require(rm_.Alloc(kSubdevice, handle, 0x79, &event) == 0, "allocating an event");
  Words<20> notification = {kNonStall, /*repeat=*/2};
  Require(rm_.Control(kSubdevice, 0x20800301, notification) == 0, "EVENT_SET_NOTIFICATION");
  return fd;
}

void Gpu::Interrupt() {
  std::vector<uint32_t> commands;
  Method(commands, 0, 0x20, {0});  // NON_STALL_INTERRUPT.
  Require(Run(std::move(commands)) == 0, "an interrupt");
}

}  // namespace client
