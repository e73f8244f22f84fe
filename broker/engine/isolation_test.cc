// Tenants on one simulated driver.

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "broker/engine/engine.h"
#include "broker/engine/test_driver.h"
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
constexpr uint32_t kChannelGroup = 0xa06c;
constexpr uint32_t kContextShare = 0x9067;
constexpr uint32_t kInvalidId = rm::NV0000_CTRL_GPU_INVALID_ID;

// Runs a test's own calls in the middle of another. A lock held across the driver would deadlock.
class HookedDriver : public ForwardingDriver {
 public:
  using Hook = std::function<void(void* argument)>;

  using ForwardingDriver::ForwardingDriver;

  int Ioctl(int file, uint32_t request, void* argument) override {
    if (!before && !after) return ForwardingDriver::Ioctl(file, request, argument);
    const Hook first = std::exchange(before, nullptr);
    const Hook last = std::exchange(after, nullptr);
    if (first) first(argument);
    const int result = ForwardingDriver::Ioctl(file, request, argument);
    if (last) last(argument);
    return result;
  }

  Hook before;  // These run for the next call only.
  Hook after;
};

// Three GPUs whose minors and instances are neither their indexes nor each other.
std::unique_ptr<rm::Simulator> Machine(std::string_view version) {
  rm::SimProfile profile{.driver_version = std::string(version), .gpus = {}};
  for (uint32_t i = 0; i < 3; ++i) {
    rm::SimGpu& gpu = profile.gpus.emplace_back(rm::SimGpu::Default(i));
    gpu.minor = (i + 1) % 3;
    gpu.device_instance = (i + 2) % 3;
  }
  return *rm::Simulator::Create(profile);
}

class IsolationTest : public testing::TestWithParam<std::string_view> {
 protected:
  struct Party {
    Party(IsolationTest& test, const TenantLimits& limits, std::vector<size_t> granted = {2}) {
      Grant grant{.limits = limits};
      for (const size_t index : granted) grant.gpus.push_back(test.gpus_[index]);
      engine = Engine::Create(test.driver_, test.abi_, grant, [this](const Refusal& refusal) {
        const std::lock_guard lock(mutex);
        refused = std::string(refusal.name) + " " + std::to_string(refusal.number) + " " +
                  std::to_string(refusal.size) + ": " + std::string(refusal.why);
      });
      session = engine->Connect({}, Reach::kDescriptors);
      program.emplace(*session, test.abi_, grant.gpus[0], 100);
    }
    const Program* operator->() const { return &*program; }
    TenantUsage usage() const { return engine->Usage(); }

    std::mutex mutex;
    std::string refused;
    std::unique_ptr<Engine> engine;
    std::unique_ptr<Session> session;
    std::optional<Program> program;
  };

  void TearDown() override { EXPECT_EQ(sim_->Usage(), rm::SimUsage{}); }

  static void ExpectHoldsNothing(const Engine& engine) {
    TenantUsage usage = engine.Usage();
    usage.calls = usage.refusals = 0;
    EXPECT_EQ(usage, TenantUsage{});
  }

  static std::vector<uint32_t> Pids(const Program& program) {
    Message message = program.Control(kSubdevice, rm::NV2080_CTRL_CMD_GPU_GET_PIDS);
    message.params().Set("id", rm::NV20_SUBDEVICE_0);
    EXPECT_EQ(program.Send(message), 0);
    std::vector<uint32_t> pids(message.params().Get("pidTblCount"));
    for (uint32_t i = 0; i < pids.size(); ++i) pids[i] = message.params().Get("pidTbl", i);
    return pids;
  }

  static uint64_t MemoryOf(const Program& program, uint32_t pid) {
    Message message = program.Control(kSubdevice, rm::NV2080_CTRL_CMD_GPU_GET_PID_INFO);
    message.params().Set("pidInfoListCount", 1);
    message.params().Set("pidInfoList[].pid", pid);
    EXPECT_EQ(program.Send(message), 0);
    return message.params().Get64("pidInfoList[].data.vidMemUsage.memPrivate");
  }

  const rm::Abi& abi_ = **rm::Abi::ForVersion(GetParam());
  const std::unique_ptr<rm::Simulator> sim_ = Machine(GetParam());
  const std::vector<rm::GpuInfo> gpus_ = sim_->Gpus();
  HookedDriver driver_{*sim_};
};

TEST_P(IsolationTest, TenantsWithTheSameHandlesStayApart) {
  Party a(*this, {});
  Party b(*this, {});
  ASSERT_EQ(a->client, b->client);
  ASSERT_EQ(a->Allocate(7, 2 * kMiB), 0);
  ASSERT_EQ(b->Allocate(7, 4 * kMiB), 0);
  ASSERT_EQ(b->Allocate(8, 8 * kMiB), 0);

  EXPECT_EQ(a->Duplicate(9, a->client, 8), rm::NV_ERR_OBJECT_NOT_FOUND);
  a->Free(8);
  EXPECT_EQ(a->Free(a->client), 0);
  EXPECT_EQ(a.usage().memory_bytes, 0);
  EXPECT_EQ(b.usage().memory_bytes, 12 * kMiB);
  EXPECT_EQ(sim_->Usage().video_bytes, 12 * kMiB);
  EXPECT_EQ(b->Duplicate(9, b->client, 7), 0);
}

TEST_P(IsolationTest, KnowingTheHostsHandlesReachesNothing) {
  const rm::SimHandles other = sim_->AddProcess(2, {4242, kGiB, true});
  Party a(*this, {});
  Party b(*this, {});
  uint32_t host_client = 0;
  driver_.before = [&](void* argument) { std::memcpy(&host_client, argument, 4); };
  ASSERT_EQ(b->Allocate(7, 2 * kMiB), 0);
  ASSERT_NE(host_client, b->client);

  EXPECT_EQ(a->Duplicate(9, other.client, other.memory), rm::NV_ERR_INVALID_CLIENT);
  EXPECT_EQ(a->Duplicate(9, host_client, 7), rm::NV_ERR_INVALID_CLIENT);
  Program thief = *a.program;
  thief.client = host_client;
  EXPECT_EQ(thief.Free(7), rm::NV_ERR_INVALID_CLIENT);

  // To name a client of its own like the other's gains it nothing either.
  Message root = a->Alloc(0, host_client, rm::NV01_ROOT_CLIENT);
  ASSERT_EQ(a->Send(root), 0);
  EXPECT_EQ(root.argument().Get("hObjectNew"), host_client);
  EXPECT_EQ(root.params().Get("value"), host_client);
  EXPECT_EQ(a->Duplicate(9, host_client, 7), rm::NV_ERR_OBJECT_NOT_FOUND);
  EXPECT_EQ(thief.Free(host_client), 0);
  EXPECT_EQ(sim_->Usage().video_bytes, 2 * kMiB);
}

TEST_P(IsolationTest, SharingReachesNoFurtherThanTheWorker) {
  Party a(*this, {});
  for (const uint32_t type : {rm::RS_SHARE_TYPE_ALL, rm::RS_SHARE_TYPE_OS_SECURITY_TOKEN,
                              rm::RS_SHARE_TYPE_GPU, rm::RS_SHARE_TYPE_CLIENT}) {
    Message share = Message::Escape(abi_, rm::NV_ESC_RM_SHARE);
    share.argument().Set("hClient", a->client);
    share.argument().Set("hObject", kDevice);
    share.argument().Set("sharePolicy.type", type);
    share.argument().Set("sharePolicy.target", a->client);
    uint32_t seen = 0;
    driver_.before = [&](void* argument) {
      seen = rm::Params(share.call->params, argument).Get("sharePolicy.type");
    };
    EXPECT_EQ(a->Send(share), 0);
    EXPECT_EQ(seen, rm::RS_SHARE_TYPE_PID);
    EXPECT_EQ(share.argument().Get("sharePolicy.type"), type);

    Message inherit = a->Control(a->client, rm::NV0000_CTRL_CMD_CLIENT_SET_INHERITED_SHARE_POLICY);
    inherit.params().Set("sharePolicy.type", type);
    inherit.params().Set("sharePolicy.target", 0xc1d00001);
    seen = 0;
    driver_.before = [&](void* argument) {
      void* params = rm::Params(inherit.call->params, argument).GetPointer("params");
      seen = rm::Params(inherit.layouts[1], params).Get("sharePolicy.type");
    };
    const bool foreign = type == rm::RS_SHARE_TYPE_CLIENT;
    EXPECT_EQ(a->Send(inherit), foreign ? rm::NV_ERR_INVALID_CLIENT : 0);
    EXPECT_EQ(seen, foreign ? 0 : rm::RS_SHARE_TYPE_PID);
    driver_.before = nullptr;
  }
}

TEST_P(IsolationTest, ADeviceNeverSharesTheCommonAddressSpace) {
  Party a(*this, {}, {1});  // Instance 0, which is what no parameters mean.
  for (const bool with_params : {true, false}) {
    ASSERT_EQ(a->Free(kDevice), 0);
    Message device = a->Alloc(a->client, kDevice, rm::NV01_DEVICE_0);
    const rm::Layout* layout = device.layouts[1];
    if (!with_params) {
      device.buffers.pop_back();
      device.argument().Set("pAllocParms", 0);
    }
    int checked = 0;
    HookedDriver::Hook check = [&](void* argument) {
      rm::Params call(device.call->params, argument);
      if (call.Get("hObjectNew") != kDevice) {
        driver_.before = check;
        return;
      }
      EXPECT_EQ(rm::Params(layout, call.GetPointer("pAllocParms")).Get("hClientShare"),
                call.Get("hRoot"));
      ++checked;
    };
    driver_.before = check;
    EXPECT_EQ(a->Send(device), 0);
    EXPECT_EQ(checked, 1);
  }
}

TEST_P(IsolationTest, OneGpuOfThreeIsAllThatOpensOrIsListed) {
  Party others(*this, {}, {0});
  Party a(*this, {});
  const rm::GpuInfo& own = gpus_[2];
  ASSERT_EQ(own.minor, 0);
  EXPECT_GT(a.session->Open({rm::Node::Kind::kGpu, 0}), 0);
  for (const uint32_t minor : {1, 2, 3, 255}) {
    EXPECT_EQ(a.session->Open({rm::Node::Kind::kGpu, minor}), -ENODEV);
  }

  Message cards = Message::Escape(abi_, rm::NV_ESC_CARD_INFO, 32);
  ASSERT_EQ(a->Send(cards), 0);
  EXPECT_EQ(cards.At(0).Get("gpu_id"), own.gpu_id);
  EXPECT_EQ(cards.At(0).Get("valid"), 1);
  for (const uint8_t byte : cards.buffers[0].bytes.subspan(cards.layouts[0]->size))
    ASSERT_EQ(byte, 0);

  for (const uint32_t control :
       {rm::NV0000_CTRL_CMD_GPU_GET_PROBED_IDS, rm::NV0000_CTRL_CMD_GPU_GET_ATTACHED_IDS}) {
    Message list = a->Control(a->client, control);
    ASSERT_EQ(a->Send(list), 0);
    for (uint32_t i = 0; i < 32; ++i) {
      EXPECT_EQ(list.params().Get("gpuIds", i), i == 0 ? own.gpu_id : kInvalidId);
    }
  }
  Message active = a->Control(a->client, rm::NV0000_CTRL_CMD_GPU_GET_ACTIVE_DEVICE_IDS);
  if (active.buffers.size() > 1) {  // 535 has no such call.
    ASSERT_EQ(a->Send(active), 0);
    EXPECT_EQ(active.params().Get("numDevices"), 1);
    EXPECT_EQ(active.params().Get("devices[].gpuId"), own.gpu_id);
  }
}

TEST_P(IsolationTest, AnotherGpuCannotBeNamed) {
  Party others(*this, {}, {0});
  Party more(*this, {}, {1});
  Party a(*this, {});
  for (const uint32_t instance : {0, 2, 3}) {
    Message device = a->Alloc(a->client, 20, rm::NV01_DEVICE_0);
    device.params().Set("deviceId", instance);
    EXPECT_EQ(a->Send(device), rm::NV_ERR_INVALID_DEVICE);
  }
  Message bare = a->Alloc(a->client, 20, rm::NV01_DEVICE_0);
  bare.buffers.pop_back();
  bare.argument().Set("pAllocParms", 0);
  EXPECT_EQ(a->Send(bare), rm::NV_ERR_INVALID_DEVICE);

  Message uuid = a->Control(a->client, rm::NV0000_CTRL_CMD_GPU_GET_UUID_FROM_GPU_ID);
  uuid.params().Set("gpuId", gpus_[0].gpu_id);
  EXPECT_EQ(a->Send(uuid), rm::NV_ERR_INVALID_ARGUMENT);
  uuid.params().Set("gpuId", gpus_[2].gpu_id);
  ASSERT_EQ(a->Send(uuid), 0);
  EXPECT_EQ(uuid.params().GetText("gpuUuid"), gpus_[2].uuid);

  Message attach = a->Control(a->client, rm::NV0000_CTRL_CMD_GPU_ATTACH_IDS);
  attach.params().Set("gpuIds", gpus_[0].gpu_id);
  EXPECT_EQ(a->Send(attach), rm::NV_ERR_INVALID_ARGUMENT);
  EXPECT_EQ(attach.params().Get("failedId"), gpus_[0].gpu_id);

  attach.params().Set("gpuIds", rm::NV0000_CTRL_GPU_ATTACH_ALL_PROBED_IDS);
  driver_.before = [&](void* argument) {
    rm::Params ids(attach.layouts[1],
                   rm::Params(attach.call->params, argument).GetPointer("params"));
    EXPECT_EQ(ids.Get("gpuIds", 0), gpus_[2].gpu_id);
    EXPECT_EQ(ids.Get("gpuIds", 1), kInvalidId);
  };
  EXPECT_EQ(a->Send(attach), 0);
}

TEST_P(IsolationTest, AGuestCanNarrowItsGrantButNotWidenIt) {
  Party a(*this, {.memory_bytes = 8 * kGiB}, {1, 2});
  const auto narrow = a.engine->Connect({{gpus_[0], gpus_[1]}, 2 * kGiB}, Reach::kDescriptors);
  EXPECT_EQ(narrow->Open({rm::Node::Kind::kGpu, gpus_[0].minor}), -ENODEV);
  EXPECT_EQ(narrow->Open({rm::Node::Kind::kGpu, gpus_[2].minor}), -ENODEV);
  const Program small(*narrow, abi_, gpus_[1]);
  EXPECT_EQ(small.MemoryInfo(rm::NV2080_CTRL_FB_INFO_INDEX_HEAP_SIZE), 2 * kGiB);
  EXPECT_EQ(small.Allocate(7, 3 * kGiB), rm::NV_ERR_NO_MEMORY);

  const auto wide = a.engine->Connect({{}, 64 * kGiB}, Reach::kDescriptors);
  const Program large(*wide, abi_, gpus_[1]);
  ASSERT_EQ(a->Allocate(7, 7 * kGiB), 0);
  EXPECT_EQ(large.Allocate(7, 2 * kGiB), rm::NV_ERR_NO_MEMORY);
  EXPECT_EQ(small.MemoryInfo(rm::NV2080_CTRL_FB_INFO_INDEX_HEAP_FREE), kGiB);
  EXPECT_EQ(Program(*wide, abi_, gpus_[2]).Allocate(7, 8 * kGiB), 0);  // The quota is for each GPU.
}

TEST_P(IsolationTest, TheQuotaIsTheMemorysSizeAndOnlyItsOwnUseShows) {
  sim_->AddProcess(2, {4242, 16 * kGiB});
  Party a(*this, {.memory_bytes = 8 * kGiB});
  Party b(*this, {});
  ASSERT_EQ(a->Allocate(7, kGiB), 0);
  ASSERT_EQ(b->Allocate(7, 2 * kGiB), 0);
  EXPECT_EQ(a->MemoryInfo(rm::NV2080_CTRL_FB_INFO_INDEX_TOTAL_RAM_SIZE), 8192 * kMiB);
  EXPECT_EQ(a->MemoryInfo(rm::NV2080_CTRL_FB_INFO_INDEX_HEAP_SIZE), 8 * kGiB);
  EXPECT_EQ(a->MemoryInfo(rm::NV2080_CTRL_FB_INFO_INDEX_HEAP_FREE), 7 * kGiB);
  EXPECT_EQ(b->MemoryInfo(rm::NV2080_CTRL_FB_INFO_INDEX_TOTAL_RAM_SIZE), 128 * kGiB);
  EXPECT_EQ(b->MemoryInfo(rm::NV2080_CTRL_FB_INFO_INDEX_HEAP_FREE), 126 * kGiB);

  Message old_form = a->Control(kSubdevice, rm::NV2080_CTRL_CMD_FB_GET_INFO);
  if (old_form.buffers.size() > 1) {  // The latest drivers have dropped it.
    const rm::Field& list = *old_form.layouts[1]->Find("fbInfoList");
    old_form.params().Set("fbInfoListSize", 1);
    uint8_t* pair = old_form.buffers[old_form.Attach(1, list, nullptr, 8)].bytes.data();
    pair[0] = rm::NV2080_CTRL_FB_INFO_INDEX_HEAP_FREE;
    ASSERT_EQ(a->Send(old_form), 0);
    uint32_t kib = 0;
    std::memcpy(&kib, pair + 4, 4);
    EXPECT_EQ(kib, 7 * kMiB);
  }

  Message heap = Message::Escape(abi_, rm::NV_ESC_RM_VID_HEAP_CONTROL);
  heap.argument().Set("hRoot", a->client);
  heap.argument().Set("hObjectParent", kDevice);
  heap.argument().Set("function", rm::NVOS32_FUNCTION_INFO);
  ASSERT_EQ(a->Send(heap), 0);
  EXPECT_EQ(heap.argument().Get64("total"), 8 * kGiB);
  EXPECT_EQ(heap.argument().Get64("free"), 7 * kGiB);
}

TEST_P(IsolationTest, OnlyItsOwnProcessesAreListed) {
  sim_->AddProcess(2, {4242, kGiB});
  Party a(*this, {}, {2, 1});
  Party b(*this, {});
  const Program second(*a.session, abi_, gpus_[2], 200);
  const Program elsewhere(*a.session, abi_, gpus_[1], 300);
  ASSERT_EQ(a->Allocate(7, 2 * kMiB), 0);
  ASSERT_EQ(second.Allocate(7, 4 * kMiB), 0);
  ASSERT_EQ(b->Allocate(7, 8 * kMiB), 0);

  EXPECT_EQ(Pids(*a.program), (std::vector<uint32_t>{100, 200}));
  EXPECT_EQ(Pids(*b.program), std::vector<uint32_t>{100});
  EXPECT_EQ(MemoryOf(second, 100), 2 * kMiB);
  EXPECT_EQ(MemoryOf(second, 200), 4 * kMiB);
  EXPECT_EQ(MemoryOf(second, 4242), 0);
  EXPECT_EQ(MemoryOf(elsewhere, 200), 0);
  a.session->Close(second.control_file);
  EXPECT_EQ(Pids(*a.program), std::vector<uint32_t>{100});
}

TEST_P(IsolationTest, EveryRouteToMemoryIsCharged) {
  Party a(*this, {.memory_bytes = 8 * kMiB, .pinned_bytes = 8 * kMiB});
  Party b(*this, {});
  for (const Route route :
       {Route::kAlloc, Route::kLongAlloc, Route::kHeap, Route::kHeapRange, Route::kAllocMemory}) {
    for (const bool video : {true, false}) {
      if (video && route == Route::kAllocMemory) continue;
      SCOPED_TRACE(testing::Message() << static_cast<int>(route) << (video ? " video" : " system"));
      ASSERT_EQ(a->Allocate(7, 8 * kMiB, video, route), 0);
      EXPECT_EQ(a.usage().memory_bytes, video ? 8 * kMiB : 0);
      EXPECT_EQ(a.usage().pinned_bytes, video ? 0 : 8 * kMiB);
      EXPECT_EQ(a->Allocate(8, 1, video, route), rm::NV_ERR_NO_MEMORY);
      EXPECT_EQ(b->Allocate(8, 16 * kMiB, video, route), 0);
      ASSERT_EQ(a->Free(7), 0);
      ASSERT_EQ(b->Free(8), 0);
      EXPECT_EQ(a->Allocate(8, UINT64_MAX, video, route), rm::NV_ERR_NO_MEMORY);
    }
  }
  EXPECT_EQ(a.usage().memory_bytes + a.usage().pinned_bytes, 0);
}

TEST_P(IsolationTest, TheChargeIsWhatTheDriverReallyTook) {
  Party a(*this, {.memory_bytes = 8 * kMiB});
  ASSERT_EQ(a->Allocate(7, 2 * kMiB + 1), 0);
  EXPECT_EQ(a.usage().memory_bytes, sim_->Usage().video_bytes);

  Message grown = a->Memory(8, kMiB, true, Route::kHeap);
  driver_.before = [&](void* argument) {
    rm::Params(grown.call->params, argument).Set("data.AllocSize.size", 16 * kMiB);
  };
  EXPECT_EQ(a->Send(grown), rm::NV_ERR_NO_MEMORY);
  EXPECT_EQ(a.usage().memory_bytes, 4 * kMiB);
  EXPECT_EQ(sim_->Usage().video_bytes, 4 * kMiB);

  Message addresses = a->Memory(0, 4 * kGiB, true, Route::kHeap);
  addresses.argument().Set("data.AllocSize.flags", rm::NVOS32_ALLOC_FLAGS_VIRTUAL);
  EXPECT_EQ(a->Send(addresses), 0);
  EXPECT_EQ(a.usage().memory_bytes, 4 * kMiB);
}

TEST_P(IsolationTest, ObjectsAndDescriptorsAreLimitedForEachTenant) {
  Party a(*this, {.objects = 4, .descriptors = 3});
  Party b(*this, {.objects = 4, .descriptors = 3});
  ASSERT_EQ(a->Allocate(7, kMiB), 0);
  EXPECT_EQ(a->Allocate(8, kMiB), rm::NV_ERR_INSUFFICIENT_RESOURCES);
  EXPECT_EQ(a->Duplicate(8, a->client, 7), rm::NV_ERR_INSUFFICIENT_RESOURCES);
  EXPECT_EQ(a->Make(0, 0, rm::NV01_ROOT), rm::NV_ERR_INSUFFICIENT_RESOURCES);
  EXPECT_GT(a.session->Open({}), 0);
  EXPECT_EQ(a.engine->Connect({}, Reach::kDescriptors)->Open({}), -EMFILE);
  EXPECT_EQ(b->Allocate(7, kMiB), 0);
  EXPECT_GT(b.session->Open({}), 0);

  a.engine->SetLimits({.memory_bytes = 1});
  EXPECT_EQ(a.usage().memory_bytes, kMiB);
  EXPECT_EQ(a->MemoryInfo(rm::NV2080_CTRL_FB_INFO_INDEX_HEAP_FREE), 0);
  EXPECT_EQ(a->Allocate(8, kMiB), rm::NV_ERR_NO_MEMORY);
  EXPECT_EQ(a->Duplicate(8, a->client, 7), 0);
}

TEST_P(IsolationTest, MemoryStaysChargedUntilItsLastUserIsGone) {
  Party a(*this, {});
  const Program second(*a.session, abi_, gpus_[2]);
  ASSERT_EQ(a->Allocate(7, 2 * kMiB), 0);
  ASSERT_EQ(second.Duplicate(8, a->client, 7), 0);
  Message group = second.Alloc(kDevice, 9, kChannelGroup);
  group.params().Set("hObjectError", 8);
  ASSERT_EQ(second.Send(group), 0);

  ASSERT_EQ(a->Free(a->client), 0);
  EXPECT_EQ(a.usage().memory_bytes, 2 * kMiB);
  ASSERT_EQ(second.Free(8), 0);
  EXPECT_EQ(a.usage().memory_bytes, 2 * kMiB);
  ASSERT_EQ(second.Free(9), 0);
  EXPECT_EQ(a.usage().memory_bytes, 0);
}

TEST_P(IsolationTest, FreeingTakesChildrenAndDependantsAlong) {
  Party a(*this, {});
  ASSERT_EQ(a->Make(kDevice, 7, rm::FERMI_VASPACE_A), 0);
  Message group = a->Alloc(kDevice, 8, kChannelGroup);
  group.params().Set("hVASpace", 7);
  ASSERT_EQ(a->Send(group), 0);
  ASSERT_EQ(a->Make(8, 9, kContextShare), 0);
  ASSERT_EQ(a->Allocate(10, kMiB), 0);

  ASSERT_EQ(a->Free(7), 0);
  EXPECT_EQ(a.usage().objects, 4);
  EXPECT_EQ(sim_->Usage().objects, 3);
  EXPECT_EQ(a->Allocate(9, kMiB), 0);
  ASSERT_EQ(a->Free(kDevice), 0);
  EXPECT_EQ(a.usage().objects, 1);
  EXPECT_EQ(a.usage().memory_bytes, 0);
}

TEST_P(IsolationTest, AHandleThatTheGuestLeavesOpenIsChosenForIt) {
  Party a(*this, {});
  ASSERT_EQ(a->Allocate(0xcaf00000, kMiB), 0);
  Message alloc = a->Memory(0, kMiB, true);
  Message heap = a->Memory(0, kMiB, true, Route::kHeap);
  ASSERT_EQ(a->Send(alloc), 0);
  ASSERT_EQ(a->Send(heap), 0);
  EXPECT_EQ(heap.argument().Get("data.AllocSize.flags"), 0);
  EXPECT_EQ(a->Allocate(alloc.argument().Get("hObjectNew"), kMiB),
            rm::NV_ERR_INSERT_DUPLICATE_NAME);
  EXPECT_EQ(a->Free(alloc.argument().Get("hObjectNew")), 0);

  Message free = Message::Escape(abi_, rm::NV_ESC_RM_VID_HEAP_CONTROL);
  free.argument().Set("hRoot", a->client);
  free.argument().Set("function", rm::NVOS32_FUNCTION_FREE);
  free.argument().Set("data.Free.flags", 1);
  free.argument().Set("data.Free.hMemory", heap.argument().Get("data.AllocSize.hMemory"));
  EXPECT_EQ(a->Send(free), 0);
  EXPECT_EQ(a.usage().memory_bytes, kMiB);
  EXPECT_EQ(sim_->Usage().video_bytes, kMiB);
}

TEST_P(IsolationTest, AClientBelongsToTheFileThatMadeIt) {
  Party a(*this, {});
  ASSERT_EQ(a->Allocate(7, kMiB), 0);
  Message message = a->Memory(8, kMiB, true);
  const int other = a.session->Open({});
  EXPECT_EQ(message.Send(*a.session, other), rm::NV_ERR_INVALID_CLIENT);
  EXPECT_EQ(a.session->Close(other), 0);
  EXPECT_EQ(a.session->Close(other), -EBADF);
  EXPECT_EQ(a.usage().memory_bytes, kMiB);

  EXPECT_EQ(a.session->Close(a->control_file), 0);
  EXPECT_EQ(a->Send(message), -EBADF);
  EXPECT_EQ(a.usage().objects, 0);
  EXPECT_EQ(sim_->Usage().clients, 0);
  EXPECT_EQ(a.usage().descriptors, 2);  // The GPU's file keeps it open in the driver.
  EXPECT_EQ(sim_->Usage().files, 2);
}

TEST_P(IsolationTest, WhatTheDriverFailsToFreeStaysCharged) {
  Party a(*this, {});
  ASSERT_EQ(a->Allocate(7, kMiB), 0);
  sim_->AddFault({rm::CallKind::kEscape, rm::NV_ESC_RM_FREE, rm::SimFault::Effect::kStatus,
                  rm::NV_ERR_GPU_IS_LOST});
  EXPECT_EQ(a->Free(7), rm::NV_ERR_GPU_IS_LOST);
  a->Free(a->client);
  EXPECT_EQ(a.usage().memory_bytes, kMiB);
  a.session.reset();
  ExpectHoldsNothing(*a.engine);
}

TEST_P(IsolationTest, CallsInFlightCannotOvershootTheQuota) {
  Party a(*this, {.memory_bytes = 8 * kMiB});
  driver_.before = [&](void*) { EXPECT_EQ(a->Allocate(8, 6 * kMiB), rm::NV_ERR_NO_MEMORY); };
  EXPECT_EQ(a->Allocate(7, 6 * kMiB), 0);
  EXPECT_EQ(a.usage().refusals, 1);
}

TEST_P(IsolationTest, AHandleReusedDuringACallIsAnotherObject) {
  Party a(*this, {});
  ASSERT_EQ(a->Allocate(7, 2 * kMiB), 0);
  // Were the duplicate made of the new object, it would hold 64 MiB for the price of 2.
  driver_.before = [&](void*) {
    EXPECT_EQ(a->Free(7), 0);
    EXPECT_EQ(a->Allocate(7, 64 * kMiB), 0);
  };
  EXPECT_EQ(a->Duplicate(8, a->client, 7), rm::NV_ERR_OBJECT_NOT_FOUND);
  EXPECT_EQ(a.usage().memory_bytes, 64 * kMiB);

  // Nor does a free that comes late take the newcomer.
  driver_.before = [&](void*) {
    EXPECT_EQ(a->Free(7), 0);
    EXPECT_EQ(a->Allocate(7, 4 * kMiB), 0);
  };
  a->Free(7);
  EXPECT_EQ(a.usage().memory_bytes, 4 * kMiB);
  EXPECT_EQ(sim_->Usage().video_bytes, 4 * kMiB);
}

TEST_P(IsolationTest, AParentFreedDuringAnAllocationLeavesNoOrphan) {
  Party a(*this, {});
  driver_.after = [&](void*) { EXPECT_EQ(a->Free(kDevice), 0); };
  EXPECT_EQ(a->Allocate(7, 2 * kMiB), 0);
  EXPECT_EQ(a.usage().objects, 1);
  EXPECT_EQ(a.usage().memory_bytes, 0);
}

TEST_P(IsolationTest, ClientsAndFilesOutliveTheCallsThatNameThem) {
  Party a(*this, {});
  driver_.before = [&](void*) {
    EXPECT_EQ(a->Free(a->client), 0);
    EXPECT_EQ(a->Allocate(8, kMiB), rm::NV_ERR_INVALID_CLIENT);
    EXPECT_EQ(sim_->Usage().clients, 1);
  };
  EXPECT_EQ(a->Allocate(7, 2 * kMiB), 0);
  EXPECT_EQ(sim_->Usage().clients, 0);

  driver_.before = [&](void*) {
    EXPECT_EQ(a.session->Close(a->gpu_file), 0);
    EXPECT_EQ(a.session->Close(a->control_file), 0);
  };
  EXPECT_EQ(a->Make(0, 0, rm::NV01_ROOT), 0);
  ExpectHoldsNothing(*a.engine);
}

TEST_P(IsolationTest, AStalledCallHoldsUpNoOther) {
  Party a(*this, {});
  sim_->AddFault({rm::CallKind::kControl, rm::NV2080_CTRL_CMD_GPU_GET_NAME_STRING,
                  rm::SimFault::Effect::kStall, 3'600'000});
  std::thread stalled([&] {
    Message name = a->Control(kSubdevice, rm::NV2080_CTRL_CMD_GPU_GET_NAME_STRING);
    EXPECT_EQ(a->Send(name), 0);
  });
  sim_->AwaitStalls(1);
  EXPECT_EQ(a->Allocate(7, kMiB), 0);
  EXPECT_EQ(a->Free(7), 0);
  sim_->ClearFaults();
  stalled.join();
}

TEST_P(IsolationTest, AWrongVersionIsRefusedByBothNames) {
  Party a(*this, {});
  const std::string version(GetParam());
  const auto check = [&](uint32_t command, const std::string& theirs) {
    Message message = Message::Escape(abi_, rm::NV_ESC_CHECK_VERSION_STR);
    message.argument().Set("cmd", command);
    message.argument().SetText("versionString", theirs);
    const int64_t result = a->Send(message);
    if (result != 0) EXPECT_EQ(message.argument().GetText("versionString"), version);
    return result;
  };
  EXPECT_EQ(check(rm::NV_RM_API_VERSION_CMD_STRICT, version), 0);
  EXPECT_EQ(check(rm::NV_RM_API_VERSION_CMD_QUERY, ""), 0);
  EXPECT_EQ(check(rm::NV_RM_API_VERSION_CMD_RELAXED, version + "9"), 0);
  EXPECT_EQ(check(rm::NV_RM_API_VERSION_CMD_STRICT, version + "9"), -EINVAL);
  EXPECT_EQ(check(rm::NV_RM_API_VERSION_CMD_RELAXED, "470.1\n\x1b"), -EINVAL);
  EXPECT_EQ(a.refused,
            "NV_ESC_CHECK_VERSION_STR 210 72: the guest's libraries are version 470.1??, but the "
            "driver is version " +
                version);
}

TEST_P(IsolationTest, UvmIsAlwaysInSharingMode) {
  Party a(*this, {});
  const int file = a.session->Open({rm::Node::Kind::kUvm});
  Message initialize(*abi_.Find(rm::CallKind::kUvm, rm::UVM_INITIALIZE));
  ASSERT_EQ(initialize.Send(*a.session, file), 0);
  EXPECT_EQ(initialize.argument().Get64("flags"), 0);
  Message mm(*abi_.Find(rm::CallKind::kUvm, rm::UVM_MM_INITIALIZE));
  mm.argument().Set("uvmFd", static_cast<uint64_t>(file));
  EXPECT_EQ(mm.Send(*a.session, a.session->Open({rm::Node::Kind::kUvm})),
            rm::NV_WARN_NOTHING_TO_DO);
}

TEST_P(IsolationTest, WhatTheTableDoesNotDescribeNeverReachesTheDriver) {
  Party a(*this, {});
  driver_.before = [](void*) { ADD_FAILURE() << "the driver was called"; };
  const uint64_t calls = a.usage().calls;

  Message control = a->Control(kSubdevice, 0x20800122);
  control.argument().Set("paramsSize", 48);
  EXPECT_EQ(a->Send(control), rm::NV_ERR_NOT_SUPPORTED);
  EXPECT_EQ(a.refused,
            "NV2080_CTRL_CMD_GPU_EXEC_REG_OPS 545259810 48: it is not an allowed control");

  Message privileged = a->Control(kSubdevice, 0x2080c161);
  EXPECT_EQ(a->Send(privileged), rm::NV_ERR_NOT_SUPPORTED);

  Message name = a->Control(kSubdevice, rm::NV2080_CTRL_CMD_GPU_GET_NAME_STRING);
  name.argument().Set("flags", 4);  // FINN_SERIALIZED: the parameters would have another layout.
  EXPECT_EQ(a->Send(name), rm::NV_ERR_NOT_SUPPORTED);
  name.argument().Set("flags", 0);
  name.argument().Set("paramsSize", 4096);
  EXPECT_EQ(a->Send(name), rm::NV_ERR_INVALID_PARAM_STRUCT);
  name.request ^= ('F' ^ 'T') << 8;
  EXPECT_EQ(a->Send(name), -ENOTTY);

  Message wrapped = Message::Escape(abi_, rm::NV_ESC_RM_FREE);  // Of the same size.
  wrapped.request = rm::EscapeRequest(rm::NV_ESC_IOCTL_XFER_CMD, 16);
  EXPECT_EQ(a->Send(wrapped), -EINVAL);

  EXPECT_EQ(a->Make(kDevice, 7, rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR), rm::NV_ERR_INVALID_CLASS);
  Message pin = a->Memory(7, kMiB, false, Route::kAllocMemory);
  pin.argument().Set("params.flags", 0);  // To be mapped, on no file.
  EXPECT_EQ(a->Send(pin), rm::NV_ERR_INVALID_ARGUMENT);
  pin.argument().Set("params.hClass", rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR);
  pin.argument().Set("params.pMemory", kGuestPointer);
  EXPECT_EQ(a->Send(pin), rm::NV_ERR_NOT_SUPPORTED);
  EXPECT_TRUE(a.refused.ends_with("its address is not that of a page"));

  EXPECT_EQ(a.usage().calls - calls, 9);
  EXPECT_EQ(a.usage().refusals, 9);
  driver_.before = nullptr;
}

TEST_P(IsolationTest, AfterRandomCallsFreesAndKillsNothingIsHeld) {
  constexpr TenantLimits kLimits{.memory_bytes = 64 * kMiB, .pinned_bytes = 64 * kMiB};
  Party bystander(*this, {});
  ASSERT_EQ(bystander->Allocate(1, 2 * kMiB), 0);
  const rm::SimUsage idle = sim_->Usage();
  const auto engine = Engine::Create(driver_, abi_, {{gpus_[2]}, kLimits}, nullptr);
  std::atomic<uint64_t> busy = 0;

  for (uint32_t seed = 0; seed < 20; ++seed) {
    const std::unique_ptr<Session> sessions[] = {
        engine->Connect({}, Reach::kDescriptors),
        engine->Connect({{}, 16 * kMiB}, Reach::kDescriptors)};
    const Program programs[] = {{*sessions[0], abi_, gpus_[2]}, {*sessions[1], abi_, gpus_[2]}};
    std::vector<std::jthread> threads;
    for (uint32_t thread = 0; thread < 4; ++thread) {
      threads.emplace_back([&, thread] {
        std::mt19937 random(seed * 4 + thread);
        for (int call = 0; call < 50; ++call) {
          CallAtRandom(programs[thread % 2], [&](uint32_t bound) { return random() % bound; });
          const rm::SimUsage held = sim_->Usage();
          EXPECT_LE(held.video_bytes, idle.video_bytes + *kLimits.memory_bytes);
          EXPECT_LE(held.system_bytes, kLimits.pinned_bytes);
          busy += held.video_bytes > idle.video_bytes ? 1 : 0;
        }
      });
    }
    threads.clear();
    const rm::SimUsage held = sim_->Usage();
    EXPECT_EQ(engine->Usage().objects + 4, held.clients + held.objects) << "seed " << seed;
  }
  EXPECT_GT(busy, 100);
  ExpectHoldsNothing(*engine);
  EXPECT_EQ(sim_->Usage(), idle);
  EXPECT_EQ(bystander->Duplicate(2, bystander->client, 1), 0);
}

INSTANTIATE_TEST_SUITE_P(Versions, IsolationTest, testing::ValuesIn(rm::Abi::DistinctVersions()));

}  // namespace
}  // namespace gpukit::broker
