#include "hal/rm/sim/simulator.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/client/client.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/sim/test_rig.h"

namespace gpukit::rm {
namespace {

using enum SimFault::Effect;

constexpr uint32_t kUndocumented = 0x20809100;

SimProfile ThreeGpus() {
  SimProfile profile = {.gpus = {SimGpu::Default(0), SimGpu::Default(1), SimGpu::Default(2)}};
  profile.gpus[0].minor = 7;
  std::swap(profile.gpus[1].device_instance, profile.gpus[2].device_instance);
  return profile;
}

class EveryVersion : public testing::TestWithParam<std::string_view> {
 protected:
  Rig rig_{{.driver_version = std::string(GetParam())}};
  RmClient& client_ = *rig_.client;
};
INSTANTIATE_TEST_SUITE_P(Simulator, EveryVersion, testing::ValuesIn(Abi::DistinctVersions()));

TEST_P(EveryVersion, DescribesTheMockGpu) {
  const uint32_t root = client_.handle(), gpu = client_.subdevice();
  EXPECT_EQ(rig_.Ask(gpu, NV2080_CTRL_CMD_GPU_GET_NAME_STRING).GetText("gpuNameString.ascii"),
            "Mock RTX PRO 6000");
  EXPECT_EQ(rig_.Ask(gpu, NV2080_CTRL_CMD_GPU_GET_GID_INFO).GetText("data"),
            "GPU-12345678-9abc-4def-8012-3456789abcde");
  OwnParams raw = rig_.Ask(gpu, NV2080_CTRL_CMD_GPU_GET_GID_INFO, {{"flags", 2}});
  EXPECT_EQ(raw.Get("length"), 16U);
  EXPECT_EQ(raw.Get("data", 15), 0xdeU);
  EXPECT_EQ(rig_.Ask(gpu, NV2080_CTRL_CMD_MC_GET_ARCH_INFO).Get("architecture"), 0x190U);
  EXPECT_EQ(rig_.Ask(gpu, NV2080_CTRL_CMD_BUS_GET_PCI_INFO).Get("pciDeviceId"), 0x26b110deU);
  OwnParams probed = rig_.Ask(root, NV0000_CTRL_CMD_GPU_GET_PROBED_IDS);
  EXPECT_EQ(probed.Get("gpuIds"), 0x100U);
  EXPECT_EQ(probed.Get("gpuIds", 1), NV0000_CTRL_GPU_INVALID_ID);
  EXPECT_EQ(rig_.Ask(root, NV0000_CTRL_CMD_GPU_GET_PCI_INFO, {{"gpuId", 0x100}}).Get("bus"), 1U);
  EXPECT_EQ(rig_.Ask(root, NV0000_CTRL_CMD_GPU_GET_UUID_FROM_GPU_ID, {{"gpuId", 0x100}})
                .GetText("gpuUuid"),
            rig_.sim->Gpus()[0].uuid);
  EXPECT_EQ(rig_.Ask(client_.device(), NV0080_CTRL_CMD_GPU_GET_NUM_SUBDEVICES).Get("numSubDevices"),
            1U);
  EXPECT_EQ(
      rig_.Ask(root, NV0000_CTRL_CMD_SYSTEM_GET_BUILD_VERSION_V2).GetText("driverVersionBuffer"),
      GetParam());

  std::array<uint32_t, 18 * 32> cards = {};
  ASSERT_EQ(rig_.sim->Ioctl(client_.file(), EscapeRequest(NV_ESC_CARD_INFO, sizeof(cards)), &cards),
            0);
  EXPECT_EQ(cards[0], 1U);
  EXPECT_EQ(cards[4], 0x100U);
  EXPECT_EQ(cards[18], 0U);
}

TEST_P(EveryVersion, AnswersEachQueryAboutTheChipsUnitsOnItsOwn) {
  constexpr uint32_t kGetGrFsInfo = 0x20803801, kGpcCount = 1, kTpcMask = 3;
  OwnParams params = rig_.Make(kControl, kGetGrFsInfo, {{"numQueries", 4}});
  const std::pair<uint32_t, uint32_t> queries[] = {
      {kTpcMask, 12}, {99, 0}, {kGpcCount, 0}, {kTpcMask, 11}};
  for (uint32_t i = 0; const auto& [type, gpc] : queries) {
    params.Set("queries[].queryType", type, i);
    params.Set("queries[].queryData.tpcMaskData.gpcId", gpc, i++);
  }
  ASSERT_EQ(client_.Control(client_.subdevice(), params), NV_OK);
  EXPECT_EQ(params.Get("queries[].status", 0), NV_ERR_INVALID_ARGUMENT);
  EXPECT_EQ(params.Get("queries[].status", 1), NV_ERR_NOT_SUPPORTED);
  EXPECT_EQ(params.Get("queries[].queryData.gpcCountData.gpcCount", 2), 12U);
  EXPECT_EQ(params.Get("queries[].queryData.tpcMaskData.tpcMask", 3), 0x3fU);
  params.Set("numQueries", 97);
  EXPECT_EQ(client_.Control(client_.subdevice(), params), NV_ERR_INVALID_ARGUMENT);
}

TEST_P(EveryVersion, FollowsPointers) {
  std::array<uint32_t, 2> entry = {NV2080_CTRL_FB_INFO_INDEX_TOTAL_RAM_SIZE, 0};
  if (rig_.abi.Find(kControl, NV2080_CTRL_CMD_FB_GET_INFO) != nullptr) {
    rig_.Ask(client_.subdevice(), NV2080_CTRL_CMD_FB_GET_INFO,
             {{"fbInfoListSize", 1}, {"fbInfoList", reinterpret_cast<uintptr_t>(&entry)}});
    EXPECT_EQ(entry[1], 128U << 20);
  }
  constexpr uint32_t kBuild = NV0000_CTRL_CMD_SYSTEM_GET_BUILD_VERSION;
  OwnParams build = rig_.Ask(client_.handle(), kBuild);
  const size_t size = build.Get("sizeOfStrings");
  std::vector<char> driver(size), version(size), title(size);
  build.SetPointer("pDriverVersionBuffer", driver.data());
  build.SetPointer("pVersionBuffer", version.data());
  build.SetPointer("pTitleBuffer", title.data());
  ASSERT_EQ(client_.Control(client_.handle(), build), NV_OK);
  EXPECT_EQ(driver.data(), GetParam());
  build.Set("sizeOfStrings", size - 1);
  EXPECT_EQ(client_.Control(client_.handle(), build), NV_ERR_INVALID_PARAM_STRUCT);
}

TEST_P(EveryVersion, CountsMemoryByEveryRoute) {
  ASSERT_EQ(rig_.Memory(1, 3 * kMib), NV_OK);  // Two pages of 2 MiB.
  ASSERT_EQ(rig_.Memory(2, 1, NV01_MEMORY_SYSTEM, kSystem), NV_OK);
  EXPECT_EQ(rig_.sim->Usage(), (SimUsage{2, 1, 4, 4 * kMib, 4096}));

  const auto heap = [&](uint32_t flags, uint32_t attr) {
    return rig_.Escape(client_, NV_ESC_RM_VID_HEAP_CONTROL,
                       {{"hRoot", client_.handle()},
                        {"hObjectParent", client_.device()},
                        {"function", NVOS32_FUNCTION_ALLOC_SIZE},
                        {"data.AllocSize.owner", 1},
                        {"data.AllocSize.flags", flags},
                        {"data.AllocSize.attr", attr},
                        {"data.AllocSize.size", 8 * kMib}});
  };
  ASSERT_EQ(heap(0, 0), NV_OK);
  ASSERT_EQ(heap(0, kSystem), NV_OK);
  ASSERT_EQ(heap(NVOS32_ALLOC_FLAGS_VIRTUAL, 0), NV_OK);
  EXPECT_EQ(rig_.sim->Usage(), (SimUsage{2, 1, 7, 12 * kMib, (8 * kMib) + 4096}));

  OwnParams old = rig_.Make(kEscape, NV_ESC_RM_ALLOC_MEMORY,
                            {{"params.hRoot", client_.handle()},
                             {"params.hObjectParent", client_.device()},
                             {"params.hObjectNew", 3},
                             {"params.hClass", NV01_MEMORY_SYSTEM},
                             {"params.flags", 1U << 30},
                             {"params.limit", kMib - 1}});
  EXPECT_EQ(rig_.Ioctl(client_.file(), NV_ESC_RM_ALLOC_MEMORY, old), -EINVAL);
  const int gpu = rig_.sim->Open({Node::Kind::kGpu});
  ASSERT_EQ(rig_.Ioctl(gpu, NV_ESC_RM_ALLOC_MEMORY, old), 0);
  EXPECT_EQ(old.Get("params.status"), NV_ERR_INVALID_CLIENT);
  ASSERT_EQ(rig_.Ioctl(gpu, NV_ESC_REGISTER_FD,
                       rig_.Make(kEscape, NV_ESC_REGISTER_FD, {{"ctl_fd", client_.file()}})),
            0);
  ASSERT_EQ(rig_.Ioctl(gpu, NV_ESC_RM_ALLOC_MEMORY, old), 0);
  EXPECT_EQ(old.Get("params.status"), NV_OK);
  EXPECT_EQ(rig_.sim->Usage().system_bytes, (9 * kMib) + 4096);

  ASSERT_EQ(rig_.Free(client_.device()), NV_OK);
  EXPECT_EQ(rig_.sim->Usage(), (SimUsage{.files = 3, .clients = 1}));
  // A registered control file, and so its clients, last as long as the file that registered it.
  rig_.client.reset();
  EXPECT_EQ(rig_.sim->Usage().clients, 1U);
  rig_.sim->Close(gpu);
  EXPECT_EQ(rig_.sim->Usage(), SimUsage{});
}

TEST_P(EveryVersion, RefusesEveryControlOfTheWrongSize) {
  for (const Call& call : rig_.abi.calls()) {
    if (call.kind != kControl || call.params == nullptr) continue;
    std::vector<uint8_t> bytes(call.params->size + 4);
    EXPECT_EQ(client_.Control(client_.subdevice(), call.number, bytes.data(), bytes.size()),
              NV_ERR_INVALID_ARGUMENT)
        << call.name;
  }
}

TEST(Simulator, ChecksTheVersion) {
  const Rig rig({.driver_version = "535.261.03"});
  const auto check = [&](uint32_t command, std::string_view version) {
    OwnParams params = rig.Make(kEscape, NV_ESC_CHECK_VERSION_STR, {{"cmd", command}});
    params.SetText("versionString", version);
    const int result = rig.Ioctl(rig.client->file(), NV_ESC_CHECK_VERSION_STR, params);
    return std::to_string(result) + " " + params.GetText("versionString");
  };
  EXPECT_EQ(check(0, "535.261.03"), "0 535.261.03");
  EXPECT_EQ(check(0, "535.1"), "-22 535.261.03");
  EXPECT_EQ(check('1', "535.1"), "0 535.1");
  EXPECT_EQ(check('1', "550.1"), "-22 535.261.03");
  EXPECT_EQ(check('2', ""), "0 535.261.03");
  EXPECT_FALSE(OpenSimulator("", "1.2.3").ok());
}

TEST(Simulator, RefusesWrongFilesAndSizes) {
  const Rig rig;
  const OwnParams free = rig.Make(kEscape, NV_ESC_RM_FREE);
  EXPECT_EQ(rig.Ioctl(3, NV_ESC_RM_FREE, free), -EBADF);
  EXPECT_EQ(rig.Ioctl(rig.sim->Open({Node::Kind::kGpu}), NV_ESC_RM_FREE, free), -EINVAL);
  EXPECT_EQ(rig.sim->Ioctl(rig.client->file(), EscapeRequest(NV_ESC_RM_FREE, 12), free.data()),
            -EINVAL);
  EXPECT_EQ(rig.sim->Ioctl(rig.client->file(), EscapeRequest(NV_ESC_RM_FREE, 16), nullptr),
            -EFAULT);
  EXPECT_EQ(rig.sim->Open({Node::Kind::kGpu, 1}), -ENODEV);
  EXPECT_EQ(rig.Ioctl(rig.sim->Open({Node::Kind::kGpu}), NV_ESC_REGISTER_FD,
                      rig.Make(kEscape, NV_ESC_REGISTER_FD, {{"ctl_fd", 3}})),
            -EINVAL);
}

TEST(Simulator, RefusesWrongHandlesAndParents) {
  const Rig rig;
  RmClient& client = *rig.client;
  const auto alloc = [&](uint32_t parent, uint32_t class_id, uint32_t handle = 0) {
    return client.Alloc(parent, class_id, nullptr, handle);
  };
  EXPECT_EQ(alloc(client.handle(), NV20_SUBDEVICE_0), NV_ERR_INVALID_OBJECT_PARENT);
  EXPECT_EQ(alloc(99, NV20_SUBDEVICE_0), NV_ERR_OBJECT_NOT_FOUND);
  EXPECT_EQ(alloc(client.device(), NV20_SUBDEVICE_0), NV_ERR_INSUFFICIENT_RESOURCES);
  EXPECT_EQ(alloc(client.subdevice(), NV2081_BINAPI, client.device()),
            NV_ERR_INSERT_DUPLICATE_NAME);
  EXPECT_EQ(alloc(client.subdevice(), NV2081_BINAPI, client.handle()),
            NV_ERR_INVALID_OBJECT_HANDLE);
  EXPECT_EQ(alloc(client.device(), NV01_MEMORY_LOCAL_USER), NV_ERR_INVALID_ARGUMENT);
  EXPECT_EQ(alloc(client.device(), 0x1234), NV_ERR_INVALID_CLASS);
  EXPECT_EQ(alloc(client.subdevice(), 0x503c), NV_ERR_NOT_SUPPORTED);  // For GPUDirect.
  EXPECT_EQ(rig.Memory(1, 0), NV_ERR_INVALID_ARGUMENT);
  EXPECT_EQ(rig.Memory(1, 1, NV01_MEMORY_SYSTEM), NV_ERR_INVALID_ARGUMENT);
  EXPECT_EQ(rig.Memory(1, UINT64_MAX), NV_ERR_NO_MEMORY);

  uint32_t handle = 0;
  const OwnParams shared = rig.Make(kClass, NV01_DEVICE_0, {{"hClientShare", 0xc1d00001}});
  EXPECT_EQ(client.Alloc(client.handle(), NV01_DEVICE_0, shared.data(), handle),
            NV_ERR_INVALID_CLIENT);
  OwnParams name = rig.Make(kControl, NV2080_CTRL_CMD_GPU_GET_NAME_STRING);
  EXPECT_EQ(client.Control(client.device(), name), NV_ERR_NOT_SUPPORTED);
  EXPECT_EQ(rig.Escape(*rig.Connect(), NV_ESC_RM_FREE,
                       {{"hRoot", client.handle()}, {"hObjectOld", client.device()}}),
            NV_ERR_INVALID_CLIENT);
  EXPECT_EQ(rig.sim->Usage(), (SimUsage{2, 1, 2}));
}

TEST(Simulator, ADeviceNeedsItsOwnFileOpen) {
  const Rig rig(ThreeGpus());
  uint32_t handle = 0;
  const OwnParams device = rig.Make(kClass, NV01_DEVICE_0, {{"deviceId", 2}});
  const auto alloc = [&] { return rig.client->Alloc(0, NV01_DEVICE_0, device.data(), handle); };
  EXPECT_EQ(rig.sim->Open({Node::Kind::kGpu, 0}), -ENODEV);
  rig.sim->Open({Node::Kind::kGpu, 2});
  EXPECT_EQ(alloc(), NV_ERR_INSUFFICIENT_PERMISSIONS);
  rig.sim->Open({Node::Kind::kGpu, 1});
  EXPECT_EQ(alloc(), NV_OK);
}

TEST(Simulator, MemoryRunsOutAndLastsAsLongAsItsDuplicates) {
  const Rig rig;
  ASSERT_EQ(rig.Memory(1, kMib << 17), NV_OK);
  EXPECT_EQ(rig.Memory(2, 1), NV_ERR_NO_MEMORY);
  std::unique_ptr<RmClient> other = rig.Connect();
  ASSERT_EQ(rig.Dup(*other, rig.client->handle(), 1), NV_OK);
  ASSERT_EQ(rig.Free(1), NV_OK);
  EXPECT_EQ(rig.Memory(2, 1), NV_ERR_NO_MEMORY);
  other.reset();
  EXPECT_EQ(rig.Memory(2, 1), NV_OK);
}

TEST(Simulator, DuplicatesFollowTheSharePolicy) {
  const Rig rig;
  const SimHandles closed = rig.sim->AddProcess(0, {900, kMib});
  const SimHandles open = rig.sim->AddProcess(0, {901, kMib, true});
  EXPECT_EQ(rig.Dup(*rig.client, closed.client, closed.memory), NV_ERR_INSUFFICIENT_PERMISSIONS);
  EXPECT_EQ(rig.Dup(*rig.client, open.client, open.memory), NV_OK);
  EXPECT_EQ(rig.Dup(*rig.client, open.client, open.subdevice), NV_ERR_INVALID_ARGUMENT);

  const std::unique_ptr<RmClient> chosen = rig.Connect(), other = rig.Connect();
  ASSERT_EQ(rig.Memory(1, kMib), NV_OK);
  ASSERT_EQ(rig.Escape(*rig.client, NV_ESC_RM_SHARE,
                       {{"hClient", rig.client->handle()},
                        {"hObject", rig.client->device()},
                        {"sharePolicy.type", RS_SHARE_TYPE_CLIENT},
                        {"sharePolicy.target", chosen->handle()},
                        {"sharePolicy.accessMask.limbs", 1}}),
            NV_OK);
  EXPECT_EQ(rig.Dup(*chosen, rig.client->handle(), 1), NV_OK);
  EXPECT_EQ(rig.Dup(*other, rig.client->handle(), 1), NV_ERR_INSUFFICIENT_PERMISSIONS);
}

TEST(Simulator, ListsEveryProcessOfAGpu) {
  const Rig rig(ThreeGpus());
  rig.sim->AddProcess(0, {5'000'001, kMib});
  rig.sim->AddProcess(1, {5'000'002, kMib});
  const uint32_t gpu = rig.client->subdevice();
  OwnParams all = rig.Ask(gpu, NV2080_CTRL_CMD_GPU_GET_PIDS, {{"id", NV20_SUBDEVICE_0}});
  EXPECT_EQ(all.Get("pidTblCount"), 2U);
  EXPECT_EQ(all.Get("pidTbl"), static_cast<uint32_t>(getpid()));
  OwnParams compute = rig.Ask(gpu, NV2080_CTRL_CMD_GPU_GET_PIDS, {{"id", 0xc9c0}});
  EXPECT_EQ(compute.Get("pidTblCount"), 1U);
  EXPECT_EQ(compute.Get("pidTbl"), 5'000'001U);
}

TEST(Simulator, UvmMustBeInitialisedFirst) {
  const Rig rig;
  const int space = rig.sim->Open({Node::Kind::kUvm}), second = rig.sim->Open({Node::Kind::kUvm});
  const auto call = [&](int file, uint32_t number, Rig::Fields fields) {
    OwnParams params = rig.Make(kUvm, number, fields);
    EXPECT_EQ(rig.sim->Ioctl(file, number, params.data()), 0);
    return params.Get("rmStatus");
  };
  EXPECT_EQ(call(second, UVM_MM_INITIALIZE, {{"uvmFd", space}}), NV_ERR_INVALID_ARGUMENT);
  EXPECT_EQ(call(space, UVM_INITIALIZE, {{"flags", 2}}), NV_OK);
  EXPECT_EQ(call(second, UVM_MM_INITIALIZE, {{"uvmFd", space}}), NV_WARN_NOTHING_TO_DO);
  EXPECT_EQ(call(space, UVM_REGISTER_GPU, {}), NV_ERR_GPU_UUID_NOT_FOUND);
}

TEST(Simulator, PlaysBackOnlyWhatItCannotAnswer) {
  const Rig rig({.replies = {{kUndocumented, NV_OK, {1, 0, 0, 0}, {0, 0, 0, 0}},
                             {kUndocumented, NV_OK, {2, 0, 0, 0}, {9, 0, 0, 0}},
                             {NV2080_CTRL_CMD_GPU_GET_ID, NV_OK, {7, 0, 0, 0}}}});
  const auto ask = [&](uint32_t control, uint64_t value, uint32_t size = 4) {
    const uint32_t status = rig.client->Control(rig.client->subdevice(), control, &value, size);
    return status == NV_OK ? value : status;
  };
  EXPECT_EQ(ask(kUndocumented, 9), 2U);
  EXPECT_EQ(ask(kUndocumented, 5), 1U);
  EXPECT_EQ(ask(kUndocumented, 9, 8), NV_ERR_NOT_SUPPORTED);
  EXPECT_EQ(ask(kUndocumented + 1, 9), NV_ERR_NOT_SUPPORTED);
  EXPECT_EQ(ask(NV2080_CTRL_CMD_GPU_GET_ID, 0), 0x100U);
}

TEST(Simulator, AStalledCallHoldsUpNoOther) {
  const Rig rig(ThreeGpus());
  const std::unique_ptr<RmClient> other = rig.Connect(1);
  rig.sim->AddFault({kEscape, NV_ESC_RM_CONTROL, kStall, 3'600'000, 0});
  std::thread stalled([&] { EXPECT_EQ(rig.AskName(*rig.client), NV_OK); });
  rig.sim->AwaitStalls(1);
  EXPECT_EQ(rig.AskName(*other), NV_OK);
  rig.sim->ClearFaults();
  stalled.join();
}

TEST(SimulatorDeathTest, Crashes) {
  const Rig rig({.faults = {{kControl, NV2080_CTRL_CMD_GPU_GET_NAME_STRING, kCrash}}});
  EXPECT_DEATH(rig.AskName(*rig.client), "");
}

std::string WriteProfile(std::string_view text) {
  std::string path = testing::TempDir() + "profile.txtpb";
  std::FILE* file = std::fopen(path.c_str(), "w");
  std::fwrite(text.data(), 1, text.size(), file);
  std::fclose(file);
  return path;
}

TEST(Profile, SetsGpusFaultsAndTheTrace) {
  const std::string path = WriteProfile(
      "\xef\xbb\xbf# As Notepad saves it.\r\n"
      "driver_version: '550.163.01'\r\ntrace: 'a.jsonl'\r\n\r\n"
      "gpu { minor: 4 name: 'A' uuid: 'gpu-AAAAAAAA-0000-0000-0000-000000000000' }\r\n"
      "gpu { pci_address: '0000:C1:00.0'\r\n"
      "  fault { call: 'nv2080_ctrl_cmd_gpu_get_name_string' after: 1 times: 2 status: 0xf } }\r\n"
      "gpu { fault { call: 'open' error: 5 } }\r\n");
  const auto read = [](const std::string& trace) {
    EXPECT_EQ(trace, testing::TempDir() + "a.jsonl");
    return Recording{"575.57.08", std::vector<RecordedReply>(3)};
  };
  const auto profile = ReadSimProfile(path, "", read);
  ASSERT_TRUE(profile.ok()) << profile.status();
  EXPECT_EQ(profile->replies.size(), 3U);
  EXPECT_EQ(ReadSimProfile(path, "590.48.01", read)->driver_version, "590.48.01");

  const Rig rig(*profile);
  EXPECT_EQ(rig.sim->Version(), "550.163.01");
  EXPECT_EQ(rig.sim->Gpus().at(0),
            (GpuInfo{4, 0x100, "0000:01:00.0", "GPU-aaaaaaaa-0000-0000-0000-000000000000", "A"}));
  EXPECT_EQ(rig.sim->Gpus().at(1).pci_address, "0000:c1:00.0");
  EXPECT_EQ(rig.sim->Open({Node::Kind::kGpu, 2}), -EIO);
  const std::unique_ptr<RmClient> second = rig.Connect(1);
  for (const uint32_t status : {NV_OK, NV_ERR_GPU_IS_LOST, NV_ERR_GPU_IS_LOST, NV_OK}) {
    EXPECT_EQ(rig.AskName(*rig.client), NV_OK);
    EXPECT_EQ(rig.AskName(*second), status);
  }
}

TEST(Profile, ErrorsNameFileAndLine) {
  const std::pair<std::string, std::string> cases[] = {
      {"gpu {\n colour: 1 }", ":2: Message type \"gpukit.sim.Gpu\" has no field named \"colour\""},
      {"gpu {}\ngpu {\n\n minor: 0 }", ":4: GPU 0 has the same minor"},
      {"gpu { minor: 1 }\ngpu {\n}", ":2: GPU 0 has the same minor"},
      {"gpu { memory_mib: 0 }", ":1: memory_mib must be from 1 to 2097152"},
      {"gpu { memory_mib: 8\n process { pid: 1 memory_mib: 9 } }", ":2: the processes hold more"},
      {"gpu { uuid: 'GPU-1' }", ":1: a uuid looks like GPU-"},
      {"gpu { pci_address: 'top slot' }", ":1: a GPU's pci_address looks like"},
      {"gpu { name: '\\033[2J' }", ":1: a name has 1 to 63 printable"},
      {"\nfault { call: '\\033x' crash: true }", ":2: '\\x1bx' is not 'open'"},
      {"\n\nfault { call: 'open' }", ":3: a fault needs one of"},
      {"\ndriver_version: '1.0'", ":2: "},
      {"trace: 'a.jsonl'", ":1: this command cannot read traces"},
      {std::string("\xff\xfeg\0", 4), ":1: this is UTF-16"},
      {std::string((1 << 20) + 1, ' '), ": larger than the limit of 1 MiB"},
  };
  for (const auto& [text, expected] : cases) {
    const std::string path = WriteProfile(text);
    const std::string message(ReadSimProfile(path, "").status().message());
    EXPECT_TRUE(message.starts_with(path + expected)) << message;
  }
  EXPECT_EQ(ReadSimProfile("/no/such", "").status().message(),
            "/no/such: No such file or directory");
}

}  // namespace
}  // namespace gpukit::rm
