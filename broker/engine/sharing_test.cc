// What real jobs need beyond one process and one GPU: exports, links, fabric memory and readings.

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "broker/engine/engine.h"
#include "broker/engine/test_mapper.h"
#include "broker/engine/test_program.h"
#include "gtest/gtest.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/sim/simulator.h"

namespace gpukit::broker {
namespace {

constexpr uint32_t kDevice = Program::kDevice;
constexpr uint32_t kSubdevice = Program::kSubdevice;

class SharingTest : public testing::TestWithParam<std::string_view> {
 protected:
  using Fields = std::initializer_list<std::pair<std::string_view, uint64_t>>;

  struct Guest {
    Guest(SharingTest& test, Engine& engine, size_t gpu = 0)
        : session(engine.Connect({}, Reach::kDescriptors)),
          program(*session, test.abi_, test.gpus_[gpu]) {}

    const std::unique_ptr<Session> session;
    const Program program;
  };

  // GPU 0 has a link to each of the others.
  static std::unique_ptr<rm::Simulator> Machine() {
    rm::SimProfile profile{.driver_version = std::string(GetParam()), .gpus = {}};
    for (uint32_t i = 0; i < 3; ++i) profile.gpus.push_back(rm::SimGpu::Default(i));
    profile.gpus[0].nvlinks = {1, 2};
    profile.gpus[1].nvlinks = profile.gpus[2].nvlinks = {0};
    return *rm::Simulator::Create(profile);
  }

  std::unique_ptr<Engine> Tenant(const TenantLimits& limits = {}) {
    return Engine::Create(*sim_, abi_, {{gpus_[0], gpus_[1]}, limits}, nullptr);
  }

  Message Control(const Program& program, uint32_t object, std::string_view name, Fields fields) {
    Message message = program.Control(object, abi_.Find(name)->number);
    for (const auto& [field, value] : fields) message.params().Set(field, value);
    return message;
  }

  int64_t Call(const Program& program, uint32_t object, std::string_view name, Fields fields) {
    Message message = Control(program, object, name, fields);
    return program.Send(message);
  }

  int64_t Export(const Program& program, int file, uint32_t object, uint32_t place = 0) {
    return Call(program, program.client, "NV0000_CTRL_CMD_OS_UNIX_EXPORT_OBJECTS_TO_FD",
                {{"fd", file},
                 {"hDevice", kDevice},
                 {"maxObjects", 4},
                 {"objects", object},
                 {"numObjects", 1},
                 {"index", place}});
  }

  int64_t Import(const Program& program, int file, uint32_t handle) {
    return Call(program, program.client, "NV0000_CTRL_CMD_OS_UNIX_IMPORT_OBJECT_FROM_FD",
                {{"fd", file},
                 {"object.type", 1},
                 {"object.data.rmObject.hParent", kDevice},
                 {"object.data.rmObject.hObject", handle}});
  }

  int64_t ShareWithAll(const Program& program, uint32_t object, uint32_t action = 0) const {
    Message message = Message::Escape(abi_, rm::NV_ESC_RM_SHARE);
    message.argument().Set("hClient", program.client);
    message.argument().Set("hObject", object);
    message.argument().Set("sharePolicy.type", rm::RS_SHARE_TYPE_ALL);
    message.argument().Set("sharePolicy.action", rm::RS_SHARE_ACTION_FLAG_COMPOSE | action);
    message.argument().Set("sharePolicy.accessMask.limbs", 1);
    return program.Send(message);
  }

  // The broker's books and the driver's.
  void ExpectHeld(Engine& engine, uint64_t bytes) {
    engine.Sweep();
    EXPECT_EQ(engine.Usage().memory_bytes, bytes);
    EXPECT_EQ(sim_->Usage().video_bytes, bytes);
  }

  void TearDown() override { EXPECT_EQ(sim_->Usage(), rm::SimUsage{}); }

  const rm::Abi& abi_ = **rm::Abi::ForVersion(GetParam());
  const std::unique_ptr<rm::Simulator> sim_ = Machine();
  const std::vector<rm::GpuInfo> gpus_ = sim_->Gpus();
};

TEST_P(SharingTest, TheChargeLastsAsLongAsAnyHolderWhateverTheOrder) {
  std::array order = {0, 1, 2};
  do {
    const auto engine = Tenant();
    std::optional<Guest> exporter(std::in_place, *this, *engine),
        importer(std::in_place, *this, *engine);
    bool in_flight = true;
    const int file = exporter->session->Open({});
    ASSERT_EQ(exporter->program.Allocate(1, 8 * kMiB), 0);
    ASSERT_EQ(Export(exporter->program, file, 1), 0);
    ASSERT_EQ(exporter->session->Share(file, 77, [&] { return in_flight; }), 0);
    const int adopted = importer->session->Adopt(77);
    ASSERT_EQ(Import(importer->program, adopted, 5), 0);
    ASSERT_EQ(importer->session->Close(adopted), 0);
    const std::function<void()> ends[] = {[&] { exporter.reset(); }, [&] { importer.reset(); },
                                          [&] { in_flight = false; }};
    for (const int next : order) {
      ExpectHeld(*engine, 8 * kMiB);
      ends[next]();
    }
    ExpectHeld(*engine, 0);
    EXPECT_EQ(engine->Usage().objects + engine->Usage().descriptors, 0);
  } while (std::ranges::next_permutation(order).found);
}

TEST_P(SharingTest, AnotherTenantCanNeitherImportNorDuplicate) {
  const auto ours = Tenant(), theirs = Tenant();
  const Guest owner(*this, *ours), stranger(*this, *theirs);
  const int file = owner.session->Open({});
  ASSERT_EQ(owner.program.Allocate(1, kMiB), 0);
  ASSERT_EQ(Export(owner.program, file, 1), 0);
  ASSERT_EQ(owner.session->Share(file, 77, [] { return true; }), 0);
  ASSERT_EQ(ShareWithAll(owner.program, 1), 0);
  EXPECT_EQ(stranger.session->Adopt(77), -EBADF);
  EXPECT_NE(Import(stranger.program, file, 5), 0);
  EXPECT_NE(Import(stranger.program, stranger.session->Open({}), 5), 0);
  EXPECT_NE(stranger.program.Duplicate(5, owner.program.client, 1), 0);
}

TEST_P(SharingTest, AnotherGuestDuplicatesWhatWasSharedAndNothingElse) {
  const auto engine = Tenant();
  std::optional<Guest> owner(std::in_place, *this, *engine);
  const Guest other(*this, *engine);
  const uint32_t client = owner->program.client;
  ASSERT_EQ(owner->program.Allocate(1, 2 * kMiB), 0);
  ASSERT_EQ(owner->program.Allocate(2, 4 * kMiB), 0);
  ASSERT_EQ(ShareWithAll(owner->program, 1), 0);
  EXPECT_EQ(other.program.Duplicate(5, client, 2), rm::NV_ERR_INSUFFICIENT_PERMISSIONS);
  EXPECT_EQ(other.program.Duplicate(5, client, 1), 0);
  ASSERT_EQ(ShareWithAll(owner->program, 1, rm::RS_SHARE_ACTION_FLAG_REVOKE), 0);
  EXPECT_EQ(other.program.Duplicate(6, client, 1), rm::NV_ERR_INSUFFICIENT_PERMISSIONS);
  owner.reset();
  ExpectHeld(*engine, 2 * kMiB);
}

TEST_P(SharingTest, AnotherUserOfAGuestReachesOnlyWhatThePolicyGivesIt) {
  const auto engine = Tenant();
  const auto vm = engine->Connect({}, Reach::kWindow);
  const Program owner(*vm, abi_, gpus_[0], 10, 1000);
  const Program other(*vm, abi_, gpus_[0], 11, 1001);
  const Program third(*vm, abi_, gpus_[0], 12, 1002);
  const Mapper mapper(other, gpus_[0]);
  const auto share = [&](uint32_t type, uint32_t target = 0, uint32_t action = 0) {
    Message message = Message::Escape(abi_, rm::NV_ESC_RM_SHARE);
    for (const auto& [field, value] : Fields{{"hClient", owner.client},
                                             {"hObject", 1},
                                             {"sharePolicy.type", type},
                                             {"sharePolicy.target", target},
                                             {"sharePolicy.action", action},
                                             {"sharePolicy.accessMask.limbs", 1}}) {
      message.argument().Set(field, value);
    }
    EXPECT_EQ(owner.Send(message), 0);
  };
  const auto reaches = [&](const Program& program) {
    return program.Duplicate(5, owner.client, 1) == 0 && program.Free(5) == 0;
  };
  ASSERT_EQ(owner.Allocate(1, 2 * kMiB), 0);
  EXPECT_FALSE(reaches(other));
  const Fields range = {{"base", Mapper::kBase}, {"length", 2 * kMiB}};
  ASSERT_EQ(mapper.Uvm(rm::UVM_CREATE_EXTERNAL_RANGE, range), 0);
  EXPECT_EQ(mapper.Uvm(rm::UVM_MAP_EXTERNAL_ALLOCATION, {{"base", Mapper::kBase},
                                                         {"length", 2 * kMiB},
                                                         {"gpuAttributesCount", 1},
                                                         {"rmCtrlFd", other.control_file},
                                                         {"hClient", owner.client},
                                                         {"hMemory", 1}}),
            rm::NV_ERR_INVALID_CLIENT);
  Message free = Message::Escape(abi_, rm::NV_ESC_RM_FREE);
  free.argument().Set("hRoot", owner.client);
  free.argument().Set("hObjectOld", 1);
  EXPECT_EQ(other.Send(free), rm::NV_ERR_INVALID_CLIENT);

  share(rm::RS_SHARE_TYPE_OS_SECURITY_TOKEN);
  EXPECT_TRUE(reaches(Program(*vm, abi_, gpus_[0], 13, 1000)));
  EXPECT_FALSE(reaches(other));
  share(rm::RS_SHARE_TYPE_CLIENT, other.client);
  EXPECT_TRUE(reaches(other));
  EXPECT_FALSE(reaches(third));
  share(rm::RS_SHARE_TYPE_CLIENT, third.client, rm::RS_SHARE_ACTION_FLAG_COMPOSE);
  share(rm::RS_SHARE_TYPE_CLIENT, third.client,
        rm::RS_SHARE_ACTION_FLAG_COMPOSE | rm::RS_SHARE_ACTION_FLAG_REVOKE);
  EXPECT_TRUE(reaches(other));
  EXPECT_FALSE(reaches(third));
  share(rm::RS_SHARE_TYPE_ALL);
  EXPECT_TRUE(reaches(third));
  share(rm::RS_SHARE_TYPE_PID, 0,
        rm::RS_SHARE_ACTION_FLAG_COMPOSE | rm::RS_SHARE_ACTION_FLAG_REQUIRE);
  EXPECT_FALSE(reaches(third));
}

// Three parts of 2 MiB. The last cannot be mapped if `broken`.
class PagesInParts : public HeapPages {
 public:
  explicit PagesInParts(bool broken = false) : HeapPages(6 * kMiB), broken_(broken) {}
  size_t part_count() const override { return 3; }
  Part MapPart(size_t index) const override {
    return {bytes().subspan(index * 2 * kMiB, broken_ && index == 2 ? 0 : 2 * kMiB)};
  }

 private:
  const bool broken_;
};

TEST_P(SharingTest, PagesPinnedInPartsComeAndGoAsOne) {
  const auto engine = Tenant();
  const Guest guest(*this, *engine);
  const Mapper mapper(guest.program, gpus_[0]);
  const uint64_t objects = engine->Usage().objects;
  const auto expect_pinned = [&](uint64_t bytes) {
    EXPECT_EQ(engine->Usage().pinned_bytes, bytes);
    EXPECT_EQ(sim_->Usage().pinned_bytes, bytes);
  };
  EXPECT_EQ(mapper.Pin(1, std::make_shared<PagesInParts>(true)), rm::NV_ERR_NO_MEMORY);
  expect_pinned(0);
  ASSERT_EQ(mapper.Pin(1, std::make_shared<PagesInParts>()), 0);
  EXPECT_EQ(guest.program.Duplicate(5, guest.program.client, 1), rm::NV_ERR_NOT_SUPPORTED);
  const Fields range = {{"base", Mapper::kBase}, {"length", 8 * kMiB}};
  ASSERT_EQ(mapper.Uvm(rm::UVM_CREATE_EXTERNAL_RANGE, range), 0);
  EXPECT_EQ(mapper.MapExternal(1, Mapper::kBase, 8 * kMiB), rm::NV_ERR_INVALID_OFFSET);
  ASSERT_EQ(mapper.MapExternal(1, Mapper::kBase, 6 * kMiB), 0);
  ASSERT_EQ(guest.program.Free(1), 0);
  expect_pinned(6 * kMiB);
  ASSERT_EQ(mapper.Uvm(rm::UVM_FREE, range), 0);
  expect_pinned(0);
  EXPECT_EQ(engine->Usage().objects, objects);
}

TEST_P(SharingTest, APlaceInTheFileIsEmptiedOrReplaced) {
  const auto engine = Tenant();
  const Guest guest(*this, *engine);
  const int file = guest.session->Open({});
  for (const uint32_t handle : {1, 2}) {
    ASSERT_EQ(guest.program.Allocate(handle, 2 * kMiB * handle), 0);
    ASSERT_EQ(Export(guest.program, file, handle, 3), 0);
    ASSERT_EQ(guest.program.Free(handle), 0);
    ExpectHeld(*engine, 2 * kMiB * handle);
  }
  EXPECT_EQ(Export(guest.program, file, 0, 4), rm::NV_ERR_OUT_OF_RANGE);
  ExpectHeld(*engine, 4 * kMiB);
  ASSERT_EQ(Export(guest.program, file, 0, 3), 0);
  ExpectHeld(*engine, 0);
}

TEST_P(SharingTest, AnImportThatFailsFreesNothingElse) {
  const auto engine = Tenant();
  const Guest guest(*this, *engine);
  const int file = guest.session->Open({});
  ASSERT_EQ(guest.program.Allocate(1, 2 * kMiB), 0);
  ASSERT_EQ(guest.program.Allocate(2, 2 * kMiB), 0);
  ASSERT_EQ(Export(guest.program, file, 1, 1), 0);
  // The first place is empty, and a client is no parent for memory.
  Message import =
      Control(guest.program, guest.program.client, "NV0000_CTRL_CMD_OS_UNIX_IMPORT_OBJECTS_FROM_FD",
              {{"fd", file}, {"hParent", guest.program.client}, {"objects", 2}, {"numObjects", 2}});
  EXPECT_EQ(guest.program.Send(import), rm::NV_ERR_INVALID_OBJECT_PARENT);
  ExpectHeld(*engine, 4 * kMiB);
  import.params().Set("hParent", kDevice);
  ASSERT_EQ(guest.program.Send(import), 0);
  const uint32_t chosen = import.params().Get("objects", 1);
  ASSERT_EQ(guest.program.Free(1), 0);
  ASSERT_EQ(guest.session->Close(file), 0);
  ExpectHeld(*engine, 4 * kMiB);
  ASSERT_EQ(guest.program.Free(chosen), 0);
  ExpectHeld(*engine, 2 * kMiB);
}

// A guest may come to hold the driver's own descriptor of those, and closing ours would free
// nothing.
TEST_P(SharingTest, AFileThatAnotherKeepsOpenTakesNoExport) {
  const auto engine = Tenant();
  const Guest guest(*this, *engine);
  ASSERT_EQ(guest.program.Allocate(1, kMiB), 0);
  EXPECT_EQ(Export(guest.program, guest.program.control_file, 1), rm::NV_ERR_STATE_IN_USE);
  const int file = guest.session->Open({});
  ASSERT_EQ(Export(guest.program, file, 1), 0);
  Message link = Message::Escape(abi_, rm::NV_ESC_REGISTER_FD);
  link.argument().Set("ctl_fd", file);
  EXPECT_EQ(link.Send(*guest.session, guest.session->Open({rm::Node::Kind::kGpu})), -EINVAL);
}

TEST_P(SharingTest, LinksAndPeersAreThoseOfTheTenantsGpus) {
  const auto engine = Tenant();
  const Guest guest(*this, *engine);
  Message links =
      Control(guest.program, kSubdevice, "NV2080_CTRL_CMD_NVLINK_GET_NVLINK_STATUS", {});
  ASSERT_EQ(guest.program.Send(links), 0);
  for (const char* mask : {"enabledLinkMask", "enabledLinks.masks"}) {
    EXPECT_TRUE(!links.params().Has(mask) || links.params().Get(mask) == 1);
  }
  EXPECT_EQ(links.params().Get("linkInfo[].remoteDeviceInfo.bus", 0), 2);
  EXPECT_EQ(links.params().Get("linkInfo[].remoteDeviceInfo.bus", 1), 0);
  EXPECT_EQ(links.params().Get("linkInfo[1].remoteDeviceInfo.deviceUUID"), 0);

  for (const size_t peer : {1, 2}) {
    Message caps =
        Control(guest.program, guest.program.client, "NV0000_CTRL_CMD_SYSTEM_GET_P2P_CAPS",
                {{"gpuIds", gpus_[0].gpu_id}, {"gpuCount", 2}});
    caps.params().Set("gpuIds", gpus_[peer].gpu_id, 1);
    caps.Attach(1, caps.params().FieldOf("busPeerIds"), nullptr, size_t{2} * 2 * 4);
    EXPECT_EQ(guest.program.Send(caps), peer == 1 ? 0 : rm::NV_ERR_INVALID_ARGUMENT);
    EXPECT_EQ(caps.params().Get("p2pCaps") != 0, peer == 1);
    EXPECT_EQ(caps.buffers[2].bytes[12], peer == 1 ? 0xff : 0);
  }
  Message devices =
      Control(guest.program, guest.program.client, "NV0000_CTRL_CMD_GPU_GET_DEVICE_IDS", {});
  ASSERT_EQ(guest.program.Send(devices), 0);
  EXPECT_EQ(devices.params().Get("deviceIds"), 0b11);
}

TEST_P(SharingTest, FabricMemoryHasALimitAndKeepsWhatIsAttached) {
  const auto engine = Tenant({.memory_bytes = 8 * kMiB});
  const Guest guest(*this, *engine);
  const auto fabric = [&](uint32_t handle, uint64_t bytes, uint32_t mapped) {
    Message message = guest.program.Alloc(kDevice, handle, rm::NV_MEMORY_FABRIC);
    message.params().Set("allocSize", bytes);
    message.params().Set("pageSize", 2 * kMiB);
    message.params().Set("map.hVidMem", mapped);
    return guest.program.Send(message);
  };
  ASSERT_EQ(guest.program.Allocate(1, 2 * kMiB), 0);
  ASSERT_EQ(guest.program.Allocate(2, 4 * kMiB), 0);
  ASSERT_EQ(fabric(10, 2 * kMiB, 1), 0);
  EXPECT_EQ(fabric(11, 16 * kMiB, 0), rm::NV_ERR_NO_MEMORY);
  ASSERT_EQ(fabric(11, 14 * kMiB, 0), 0);
  ASSERT_EQ(guest.program.Duplicate(12, guest.program.client, 11), 0);
  // The second piece has the first one's offset, so the driver takes only the first.
  Message attach = Control(guest.program, 11, "NV00F8_CTRL_CMD_ATTACH_MEM", {{"numMemInfos", 2}});
  for (const uint32_t i : {0, 1}) attach.params().Set("memInfos[].hMemory", 2, i);
  EXPECT_EQ(guest.program.Send(attach), rm::NV_ERR_IN_USE);
  for (const uint32_t handle : {1, 2, 11}) ASSERT_EQ(guest.program.Free(handle), 0);
  ExpectHeld(*engine, 6 * kMiB);
  ASSERT_EQ(Call(guest.program, 12, "NV00F8_CTRL_CMD_DETACH_MEM", {{"numOffsets", 1}}), 0);
  ExpectHeld(*engine, 2 * kMiB);
  ASSERT_EQ(guest.program.Free(10), 0);
  ExpectHeld(*engine, 0);

  Message classes = Control(guest.program, kDevice, "NV0080_CTRL_CMD_GPU_GET_CLASSLIST_V2", {});
  ASSERT_EQ(guest.program.Send(classes), 0);
  std::vector<uint32_t> listed(classes.params().Get("numClasses"));
  for (uint32_t i = 0; i < listed.size(); ++i) listed[i] = classes.params().Get("classList", i);
  EXPECT_EQ(std::ranges::count(listed, rm::NV_MEMORY_FABRIC), 1);
  EXPECT_EQ(
      std::ranges::count(listed, rm::NV_MEMORY_MULTICAST_FABRIC) + std::ranges::count(listed, 0),
      0);
}

TEST_P(SharingTest, TheSharedDataShowsReadingsAndNotTheMemoryOfOthers) {
  const rm::Layout* const layout = abi_.Find("RM_USER_SHARED_DATA")->page;
  const auto engine = Tenant();
  const Guest guest(*this, *engine);
  ASSERT_EQ(guest.program.Make(kSubdevice, 1, rm::RM_USER_SHARED_DATA), 0);
  const int file = guest.session->Open({});
  Message map = Message::Escape(abi_, rm::NV_ESC_RM_MAP_MEMORY);
  for (const auto& [name, value] : Fields{{"params.hClient", guest.program.client},
                                          {"params.hDevice", kSubdevice},
                                          {"params.hMemory", 1},
                                          {"params.length", kPageBytes},
                                          {"fd", file}}) {
    map.argument().Set(name, value);
  }
  ASSERT_EQ(guest.program.Send(map), 0);
  Mapping mapping;
  ASSERT_EQ(guest.session->Map(file, 1, 0, kPageBytes, mapping), 0);
  void* const bytes = mmap(nullptr, kPageBytes, PROT_READ, MAP_SHARED, mapping.descriptor.get(), 0);
  ASSERT_NE(bytes, MAP_FAILED);
  ASSERT_EQ(guest.session->Close(file), 0);

  const rm::Params page(layout, bytes);
  if (GetParam() >= "570") {
    const uint64_t stamp = page.Get64("temperatures");
    EXPECT_EQ(rm::LoadValue(&page.Element("temperatures")[8], 4), 45 << 8);
    ASSERT_EQ(Call(guest.program, 1, "NV00DE_CTRL_CMD_REQUEST_DATA_POLL", {}), 0);
    EXPECT_GT(page.Get64("temperatures"), stamp);
    EXPECT_EQ(std::ranges::count(page.Element("pmaMemoryInfo"), 0), 24);
  }
  EXPECT_TRUE(engine->CopyReadings());
  ASSERT_EQ(guest.program.Free(1), 0);
  EXPECT_FALSE(engine->CopyReadings());
  munmap(bytes, kPageBytes);
}

INSTANTIATE_TEST_SUITE_P(Versions, SharingTest, testing::ValuesIn(rm::Abi::DistinctVersions()));

}  // namespace
}  // namespace gpukit::broker
