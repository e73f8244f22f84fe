// The Windows sources through the real sampling and policy, above a fake Windows.

#include "hal/windows/backends.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <future>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gtest/gtest.h"
#include "hal/windows/names.h"
#include "policy/snapshot.h"
#include "sampler/live_source.h"
#include "tests/monitor/windows/fake_system.h"
#include "tests/support/footprint/footprint.h"

namespace gpukit::windows {
namespace {

using enum Metric;
using enum Source;

constexpr double kGiB = 1 << 30;
constexpr int64_t kSecond = 10'000'000;
constexpr char kEngines[] = R"(\GPU Engine(*)\Utilization Percentage)";
constexpr char kDedicated[] = R"(\GPU Adapter Memory(*)\Dedicated Usage)";
constexpr char kShared[] = R"(\GPU Adapter Memory(*)\Shared Usage)";
constexpr char kProcessDedicated[] = R"(\GPU Process Memory(*)\Dedicated Usage)";
constexpr char kProcessShared[] = R"(\GPU Process Memory(*)\Shared Usage)";
constexpr char kClass[] = "{4d36e968-e325-11ce-bfc1-08002be10318}";

struct Card {
  uint16_t vendor;
  uint16_t device;
  uint32_t bus;  // Also its LUID's low part, less 0xC000, and the number of its driver's key.
  bool placed = true;
  uint32_t adapter_ram = 0xfff0'0000;
  std::optional<uint8_t> registry_gib = 8;  // A multiple of 4.
};
constexpr Card kRadeon = {0x1002, 0x73ff, 3};
constexpr Card kArc = {0x8086, 0x56a0, 4};
constexpr Card kIris = {0x8086, 0x9a49, 0};

Card Unplaced(Card card) {
  card.placed = false;
  return card;
}

std::string PnpId(const Card& card) {
  return absl::StrFormat(R"(PCI\VEN_%04X&DEV_%04X&SUBSYS_00000000&REV_C1\%d&AB&0&%02X)",
                         card.vendor, card.device, card.bus == 0 ? 3 : 6, card.bus);
}

std::string DeviceKey(const Card& card) {
  return absl::StrCat(R"([HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet\Enum\)", PnpId(card), "]\n");
}

std::string DriverKey(uint32_t number) {
  return absl::StrFormat(R"([HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet\Control\Class\%s\%04d])"
                         "\n",
                         kClass, number);
}

std::string SizeValue(int gib) {
  return absl::StrFormat("\"HardwareInformation.qwMemorySize\"=hex(b):00,00,00,00,%02x,00,00,00\n",
                         gib / 4);
}

std::string Luid(const Card& card) {
  return absl::StrFormat("luid_0x00000001_0x%08X_phys_0", 0xC000 + card.bus);
}

void Plug(const Card& card, FakePc& pc) {
  const uint32_t slot = card.bus == 0 ? 2 : 0;
  pc.AddWmiList(absl::StrCat("Name=Card\nDriverVersion=31.0\nVideoProcessor=Chip\nAdapterRAM=",
                             card.adapter_ram, "\nPNPDeviceID=", PnpId(card)));
  pc.AddRegistry(absl::StrCat(
      DeviceKey(card), "\"DeviceDesc\"=\"@oem1.inf,%card%;Card\"\n\"Service\"=\"kmd\"\n",
      absl::StrFormat("\"Driver\"=\"%s\\\\%04d\"\n", kClass, card.bus),
      !card.placed ? ""
                   : absl::StrFormat("\"LocationInformation\"=\"@System32\\\\drivers\\\\pci.sys,"
                                     "#65536;PCI bus %%1, device %%2, function %%3;(%d,%d,0)\"\n",
                                     card.bus, slot),
      DriverKey(card.bus), card.registry_gib ? SizeValue(*card.registry_gib) : ""));
  pc.luids[(uint64_t{1} << 32) + 0xC000 + card.bus] = {3, card.bus,    slot,
                                                       0, card.vendor, card.device};
  pc.counters[kDedicated].emplace(Luid(card), 1000 + card.bus);
  pc.counters[kShared].emplace(Luid(card), 2000 + card.bus);
}

// Stands for a vendor's library, which knows PCI addresses and nothing of Windows.
class VendorBackend : public Backend, public Probe, public std::enable_shared_from_this<Probe> {
 public:
  explicit VendorBackend(const std::vector<std::pair<std::string, double>>& temperatures) {
    for (const auto& [id, celsius] : temperatures) {
      reports_.push_back({.source = kLevelZero,
                          .identity = {.id = id, .vendor = "intel"},
                          .readings = {{kTemperature, kLevelZero, celsius},
                                       {kFanRpm, kLevelZero, 1200.0},
                                       {kUtilization, kLevelZero, 77.0},
                                       {kMemoryTotal, kLevelZero, 15 * kGiB}}});
    }
  }
  std::string name() const override { return "vendor"; }
  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override {
    return std::vector{shared_from_this()};
  }
  std::vector<Finding> Diagnose() override { return {}; }
  std::vector<DeviceReport> Describe() const override { return {}; }
  std::vector<DeviceReport> Read() override { return reports_; }

 private:
  std::vector<DeviceReport> reports_;
};

class WindowsTest : public testing::Test {
 protected:
  void Plug(const std::vector<Card>& cards) {
    system_->Change([&](FakePc& pc) {
      for (const Card& card : cards) windows::Plug(card, pc);
    });
  }

  void Fail(const std::string& method, const absl::Status& status) {
    system_->Change([&](FakePc& pc) {
      pc.before = [=](std::string_view called) {
        return called == method ? status : absl::OkStatus();
      };
    });
  }

  // A second passes, in which each instance of the engine counter is busy for so many percent.
  void Work(const std::map<std::string, int>& percents) {
    system_->Change([&](FakePc& pc) {
      pc.now_ticks += kSecond;
      auto& engines = pc.counters[kEngines];
      for (const auto& [instance, percent] : percents) {
        if (!engines.contains(instance)) engines.emplace(instance, 500 * kSecond);
        engines.find(instance)->second += percent * kSecond / 100;
      }
    });
  }

  Snapshot Sample() {
    if (source_ == nullptr) {
      Backends backends = {MakeRegistryBackend(system_), MakeWmiBackend(system_, retry_after_),
                           MakeCounterBackend(system_, retry_after_)};
      if (vendor_ != nullptr) backends.push_back(vendor_);
      const auto log = [this](std::string_view message) { log_.emplace_back(message); };
      source_ = std::make_unique<LiveSource>(backends,
                                             LiveSource::Options{.timeout = timeout_, .log = log});
    }
    return *source_->Next();
  }

  Gpu OnlyGpu() {
    const Snapshot snapshot = Sample();
    EXPECT_EQ(snapshot.gpus.size(), 1);
    return snapshot.gpus.at(0);
  }

  const std::shared_ptr<FakeSystem> system_ = std::make_shared<FakeSystem>();
  std::chrono::nanoseconds timeout_ = std::chrono::minutes(1);
  std::chrono::milliseconds retry_after_ = std::chrono::hours(1);
  std::shared_ptr<Backend> vendor_;
  std::vector<std::string> log_;
  std::unique_ptr<LiveSource> source_;
};

std::string Engine(int pid, const Card& card, int engine, std::string_view type) {
  return absl::StrCat("pid_", pid, "_", Luid(card), "_eng_", engine, "_engtype_", type);
}

TEST(NamesTest, LocationInformationInAnyLanguageAndForm) {
  const std::pair<const char*, const char*> cases[] = {
      {R"(@System32\drivers\pci.sys,#65536;PCI bus %1, device %2, function %3;(102,0,1))",
       "0000:66:00.1"},
      {"PCI bus 0, device 2, function 0", "0000:00:02.0"},
      {"PCI-Bus 11, Gerät 31, Funktion 7", "0000:0b:1f.7"},
      {"PCI バス 1, デバイス 0, 機能 0", "0000:01:00.0"},
      {"PCI Slot 4 (PCI bus 65, device 0, function 0)", "0000:41:00.0"},
      {"PCI segment 15 bus 1, device 0, function 0", "000f:01:00.0"},
      {"PCI bus 257, device 0, function 0", "0001:01:00.0"},
      {"PCI bus 1, device 32, function 0", ""},
      {"PCI bus 99999999999, device 0, function 0", ""},
      {"@pci.sys,#65536;PCI bus %1, device %2", ""},
      {"Virtual PCI Bus Slot 0 Serial 1", ""},
      {"Port_#0001.Hub_#0002.0", ""},
      {"", ""},
  };
  for (const auto& [text, address] : cases) {
    EXPECT_EQ(ParseLocationInformation(text).value_or(""), address) << text;
  }
}

TEST(NamesTest, CounterInstances) {
  const auto engine = ParseCounterInstance(
      "pid_9068_luid_0x00000002_0x0000C3cb_phys_1_eng_12_engtype_VideoDecode#1");
  ASSERT_TRUE(engine);
  EXPECT_EQ(engine->pid, 9068);
  EXPECT_EQ(engine->luid, 0x2'0000'c3cb);
  EXPECT_EQ(engine->physical_adapter, 1);
  EXPECT_EQ(engine->engine, 12);
  EXPECT_EQ(engine->engine_type, "video_decode");
  for (const auto& [type, name] :
       std::map<std::string, std::string>{{"3D", "3d"},
                                          {"videodecode", "video_decode"},
                                          {"Video Codec 0", "video_codec_0"},
                                          {"Compute_1", "compute_1"},
                                          {"", "other"},
                                          {"\x1b[2J", "2j"}}) {
    EXPECT_EQ(ParseCounterInstance(Engine(1, kArc, 0, type))->engine_type, name);
  }
  for (const char* name : {"", "_Total", "pid_1", "pid_-1_luid_0x0_0x1_phys_0", "luid_0x0_phys_0",
                           "luid_0x0_0x100000000_phys_0", "luid_0x0_0x1_phys_0_part_0",
                           "pid_1_luid_0x0_0x1_phys_0_eng_0"}) {
    EXPECT_FALSE(ParseCounterInstance(name)) << name;
  }
}

class CaptureTest : public WindowsTest {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("GPUKIT_CAPTURES");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "GPUKIT_CAPTURES is not set";
    folder_ = folder;
  }

  void Load(const std::string& name) {
    const auto read = [&](const char* file) {
      std::ifstream stream(absl::StrCat(folder_, "/wmi/", name, "/", file));
      EXPECT_TRUE(stream.is_open()) << file;
      return std::string(std::istreambuf_iterator<char>(stream), {});
    };
    system_->Change([&](FakePc& pc) {
      pc.AddWmiList(read("Win32_VideoController.txt"));
      pc.AddRegistry(read("display-class-registry.txt"));
    });
  }

  std::string folder_;
};

TEST_F(CaptureTest, RemoteDisplayIsNoGpuAndIntegratedMemoryIsNoVram) {
  Load("rdp-hd4600-gtx950");
  const std::vector<Gpu> gpus = Sample().gpus;
  ASSERT_EQ(gpus.size(), 2);
  EXPECT_EQ(gpus[0].identity.name, "NVIDIA GeForce GTX 950");
  EXPECT_EQ(gpus[0].identity.properties.at("pci_id"), "10de:1402");
  EXPECT_EQ(gpus[0][kMemoryTotal], Value::Fresh(2147483648, kRegistry));
  EXPECT_EQ(gpus[1].identity.name, "Intel(R) HD Graphics 4600");
  EXPECT_EQ(gpus[1].identity.properties.at("pci_id"), "8086:0412");
  EXPECT_EQ(gpus[1][kMemoryTotal], Value::Unavailable("the GPU has no dedicated memory"));
}

TEST_F(CaptureTest, RegistryGivesTheSizeThatSaturatesWmiAndARemovedCardIsNotListed) {
  Load("rx6600xt");
  const Gpu gpu = OnlyGpu();
  const Identity expected = {
      .id = "pci-1002-73ff-0",
      .vendor = "amd",
      .name = "AMD Radeon RX 6600 XT",
      .properties = {
          {"adapter_ram_bytes", "4293918720"},
          {"driver_version", "30.0.21023.1015"},
          {"pci_id", "1002:73ff"},
          {"pnp_id", R"(PCI\VEN_1002&DEV_73FF&SUBSYS_23361458&REV_C1\6&EAF386A&0&00000019)"},
          {"processor", "AMD Radeon Graphics Processor (0x73FF)"}}};
  EXPECT_EQ(gpu.identity, expected);
  EXPECT_EQ(gpu[kMemoryTotal], Value::Fresh(8573157376, kRegistry));
}

TEST_F(CaptureTest, AdapterRamAboveInt32MaxIsNotNegative) {
  Load("sandybridge");
  const Gpu gpu = OnlyGpu();
  EXPECT_EQ(gpu.identity.properties.at("pci_id"), "8086:0102");
  EXPECT_EQ(gpu.identity.properties.at("adapter_ram_bytes"), "2210398208");
  EXPECT_TRUE(gpu.identity.unified_memory);
  EXPECT_FALSE(gpu[kMemoryTotal].fresh());
}

TEST_F(WindowsTest, MemorySizeIsTheRegistrysThenWmisAndNeverASaturatedOne) {
  Plug({{0x1002, 0x67df, 1, true, 0xfff0'0000, 4},
        {0x1002, 0x67df, 2, true, 0xfff0'0000, 8},
        {0x1002, 0x67df, 3, true, 0xc000'0000, std::nullopt},
        {0x1002, 0x67df, 4, true, 0xfff0'0000, std::nullopt},
        {0x8086, 0x56a0, 5, true, 0x7fff'f000, std::nullopt},
        {0x1002, 0x67df, 6, true, 0, std::nullopt}});
  system_->Change([](FakePc& pc) {
    pc.AddRegistry(DriverKey(4) + "\"HardwareInformation.MemorySize\"=dword:fff00000\n" +
                   DriverKey(6) + "\"HardwareInformation.MemorySize\"=hex:00,00,c0,83\n");
  });
  const std::vector<Gpu> gpus = Sample().gpus;
  ASSERT_EQ(gpus.size(), 6);
  EXPECT_EQ(gpus[0][kMemoryTotal], Value::Fresh(4 * kGiB, kRegistry));
  EXPECT_EQ(gpus[1][kMemoryTotal], Value::Fresh(8 * kGiB, kRegistry));
  EXPECT_EQ(gpus[2][kMemoryTotal], Value::Fresh(3 * kGiB, kWmi));
  EXPECT_EQ(gpus[3][kMemoryTotal].reason, "the size is too large for WMI, and not in the registry");
  EXPECT_EQ(gpus[4][kMemoryTotal], gpus[3][kMemoryTotal]);
  EXPECT_EQ(gpus[5][kMemoryTotal], Value::Fresh(2210398208, kRegistry));
}

TEST_F(WindowsTest, WithoutADriverKeyOnlyAnUnambiguousSizeCounts) {
  Plug({kRadeon});
  const auto add_driver = [&](int number, const char* id, int gib) {
    system_->Change([&](FakePc& pc) {
      pc.AddRegistry(absl::StrCat(DeviceKey(kRadeon), "\"Driver\"=\"\"\n", DriverKey(number),
                                  "\"MatchingDeviceId\"=\"", id, "\"\n", SizeValue(gib)));
    });
  };
  add_driver(10, R"(pci\\ven_1002&dev_73ff&rev_c7)", 4);
  add_driver(11, R"(PCI\\CC_0300)", 4);
  add_driver(12, R"(pci\\ven_1002&dev_73ff&rev_c1)", 12);
  EXPECT_EQ(OnlyGpu()[kMemoryTotal], Value::Fresh(12 * kGiB, kRegistry));
  add_driver(13, R"(PCI\\VEN_1002&DEV_73FF)", 16);
  EXPECT_FALSE(OnlyGpu()[kMemoryTotal].fresh());
}

TEST_F(WindowsTest, AServersConsoleIsNoGpu) {
  Plug({{0x1a03, 0x2000, 2}, kRadeon});
  EXPECT_EQ(OnlyGpu().identity.id, "0000:03:00.0");
}

TEST_F(WindowsTest, CountersGiveEnginesProcessesAndMemory) {
  Plug({kRadeon});
  system_->Change([](FakePc& pc) {
    pc.processes = {{10, "game.exe"}, {20, "player.exe"}};
    pc.counters[kProcessDedicated].emplace("pid_10_" + Luid(kRadeon), 600);
    pc.counters[kProcessDedicated].emplace("pid_10_" + Luid(kRadeon), 30);
    pc.counters[kProcessShared].emplace("pid_10_" + Luid(kRadeon), 50);
  });
  const std::map<std::string, int> load = {
      {Engine(10, kRadeon, 0, "3D"), 40},          {Engine(20, kRadeon, 0, "3D"), 15},
      {Engine(10, kRadeon, 1, "Copy"), 35},        {Engine(10, kRadeon, 2, "Copy"), 30},
      {Engine(20, kRadeon, 3, "VideoDecode"), 20}, {Engine(10, kRadeon, 3, "VideoDecode"), 5},
      {Engine(20, kRadeon, 4, "VideoDecode"), 10}, {Engine(20, kRadeon, 5, "VideoEncode"), 0}};
  Work(load);
  Gpu gpu = OnlyGpu();
  EXPECT_EQ(gpu[kUtilization], Value::Seeded(kPerfCounters));
  EXPECT_EQ(gpu[kDecoderUtilization], Value::Seeded(kPerfCounters));
  EXPECT_EQ(gpu[kMemoryUsed], Value::Fresh(1003, kPerfCounters));
  EXPECT_EQ(gpu[kMemoryFree].number, 8 * kGiB - 1003);
  EXPECT_EQ(gpu[kSharedMemoryUsed], Value::Fresh(2003, kPerfCounters));

  Work(load);
  gpu = OnlyGpu();
  EXPECT_EQ(gpu[kUtilization], Value::Fresh(55, kPerfCounters));  // Not the two copy engines' 65.
  EXPECT_EQ(gpu.engines.at("copy").number, 35);
  EXPECT_EQ(gpu.engines.at("copy.1").number, 30);
  EXPECT_EQ(gpu[kDecoderUtilization], Value::Fresh(25, kPerfCounters));
  EXPECT_EQ(gpu[kEncoderUtilization], Value::Fresh(0, kPerfCounters));
  ASSERT_EQ(gpu.processes.size(), 2);
  EXPECT_EQ(gpu.processes[0].info.name, "game.exe");
  EXPECT_EQ(gpu.processes[0].utilization_percent, 40);
  EXPECT_EQ(gpu.processes[0].memory_bytes, 630);
  EXPECT_EQ(gpu.processes[0].shared_memory_bytes, 50);
  EXPECT_EQ(gpu.processes[1].utilization_percent, 20);
  EXPECT_EQ(gpu.processes[1].memory_bytes, std::nullopt);
  EXPECT_EQ(gpu.processes_reason, "");
}

TEST_F(WindowsTest, ProcessesThatStartOrEndCauseNoSpikeAndNoGap) {
  Plug({kRadeon});
  const std::string stays = Engine(10, kRadeon, 0, "VideoDecode");
  const std::string ends = Engine(20, kRadeon, 0, "VideoDecode");
  Work({{stays, 10}, {ends, 50}});
  Sample();
  system_->Change([&](FakePc& pc) { pc.counters[kEngines].erase(ends); });
  Work({{stays, 10}, {Engine(30, kRadeon, 0, "VideoDecode"), 5}});
  const Gpu gpu = OnlyGpu();
  EXPECT_EQ(gpu[kUtilization], Value::Fresh(10, kPerfCounters));
  EXPECT_EQ(gpu[kDecoderUtilization], Value::Fresh(10, kPerfCounters));
  EXPECT_TRUE(gpu.processes.at(1).seeded);
}

TEST_F(WindowsTest, CountersOfSoftwareIndirectLinkedAndUnknownAdaptersAreLeftOut) {
  Plug({kRadeon});
  system_->Change([](FakePc& pc) {
    pc.luids[1] = {.type_flags = 5, .bus = 3, .device = 0, .function = 0};
    pc.luids[2] = {.type_flags = 66, .bus = 3, .device = 0, .function = 0};
    pc.luids[3] = {.type_flags = 1, .bus = 0, .device = 11, .function = 0};  // An NPU.
    for (const char* instance :
         {"luid_0x0_0x1_phys_0", "luid_0x0_0x2_phys_0", "luid_0x0_0x3_phys_0",
          "luid_0x0_0x4_phys_0", "luid_0x1_0xC003_phys_1", "pid_1_luid_0x1_0xC003_phys_0",
          "_Total"}) {
      pc.counters[kDedicated].emplace(instance, 5);
    }
    pc.counters[kEngines].emplace(Luid(kRadeon), 5);
  });
  const Gpu gpu = OnlyGpu();
  EXPECT_EQ(gpu[kMemoryUsed].number, 1003);
  EXPECT_TRUE(gpu.processes.empty());
}

TEST_F(WindowsTest, AnIntegratedGpuHasOnlySharedMemory) {
  Plug({kIris});
  const Gpu gpu = OnlyGpu();
  EXPECT_TRUE(gpu.identity.unified_memory);
  EXPECT_FALSE(gpu[kMemoryTotal].fresh() || gpu[kMemoryUsed].fresh());
  EXPECT_EQ(gpu[kSharedMemoryUsed].number, 2000);
}

TEST_F(WindowsTest, SysmanOverridesTheWmiBaselineOfTheAdapterAtItsLocation) {
  Plug({{0x8086, 0x56a0, 9}, kArc});
  vendor_ = std::make_shared<VendorBackend>(
      std::vector<std::pair<std::string, double>>{{"0000:09:00.0", 61}});
  const std::vector<Gpu> gpus = Sample().gpus;
  ASSERT_EQ(gpus.size(), 2);
  EXPECT_FALSE(gpus[0][kTemperature].fresh());
  EXPECT_EQ(gpus[0][kMemoryTotal], Value::Fresh(8 * kGiB, kRegistry));
  EXPECT_EQ(gpus[1][kTemperature], Value::Fresh(61, kLevelZero));
  EXPECT_EQ(gpus[1][kFanRpm], Value::Fresh(1200, kLevelZero));
  EXPECT_EQ(gpus[1][kMemoryTotal], Value::Fresh(15 * kGiB, kLevelZero));
  EXPECT_EQ(gpus[1].identity.name, "Card");
  EXPECT_EQ(gpus[1].identity.properties.at("processor"), "Chip");
}

TEST_F(WindowsTest, AdaptersWithoutALocationMatchByOrderAndKeepTheirCounters) {
  Plug({Unplaced(kArc), Unplaced(kIris)});
  vendor_ = std::make_shared<VendorBackend>(
      std::vector<std::pair<std::string, double>>{{"0000:04:00.0", 61}, {"0000:00:02.0", 45}});
  const std::vector<Gpu> gpus = Sample().gpus;
  ASSERT_EQ(gpus.size(), 2);
  EXPECT_EQ(gpus[0].identity.properties.at("pci_id"), "8086:9a49");
  EXPECT_EQ(gpus[0][kTemperature].number, 45);
  EXPECT_EQ(gpus[1].identity.properties.at("pci_id"), "8086:56a0");
  EXPECT_EQ(gpus[1].identity.properties.at("processor"), "Chip");
  EXPECT_EQ(gpus[1][kTemperature].number, 61);
  EXPECT_EQ(gpus[1][kMemoryUsed], Value::Fresh(1004, kPerfCounters));
}

TEST_F(WindowsTest, TwinsWithoutALocationGetNoGuessedCounters) {
  Plug({Unplaced(kRadeon), {0x1002, 0x73ff, 7, false}, Unplaced(kArc)});
  const std::vector<Gpu> gpus = Sample().gpus;
  ASSERT_EQ(gpus.size(), 3);
  EXPECT_EQ(gpus[1].identity.id, "pci-1002-73ff-1");
  EXPECT_EQ(gpus[1][kMemoryUsed].reason, "no performance counter belongs to this GPU");
  EXPECT_EQ(gpus[2][kMemoryUsed].number, 1004);
}

TEST_F(WindowsTest, WmiIsQueriedOnceAndAgainOnlyWhenTheAdaptersChange) {
  Plug({kRadeon});
  for (int i = 0; i < 5; ++i) Sample();
  EXPECT_EQ(system_->calls("QueryWmi"), 1);
  EXPECT_EQ(system_->calls("OpenCounters"), 1);
  EXPECT_EQ(system_->calls("DescribeLuid"), 1);
  Plug({kArc});
  Sample();
  const Gpu gpu = Sample().gpus.at(1);
  EXPECT_EQ(gpu.identity.properties.at("driver_version"), "31.0");
  EXPECT_EQ(gpu[kMemoryUsed].number, 1004);
  EXPECT_EQ(system_->calls("QueryWmi"), 2);
}

TEST_F(WindowsTest, AdaptersAreListedWhileWmiAndTheCountersAreStillStarting) {
  Plug({kRadeon});
  std::promise<void> start;
  system_->Change([started = start.get_future().share()](FakePc& pc) {
    pc.before = [started](std::string_view method) {
      if (method == "QueryWmi" || method == "OpenCounters") started.wait();
      return absl::OkStatus();
    };
  });
  timeout_ = kDefaultTimeout;
  Snapshot snapshot = Sample();
  // A loaded test machine may need more than one round.
  while (snapshot.backends.at(0).state != BackendStatus::State::kOk) snapshot = Sample();
  EXPECT_EQ(snapshot.gpus.at(0).identity.name, "Card");
  EXPECT_EQ(snapshot.gpus.at(0)[kMemoryTotal].number, 8 * kGiB);
  EXPECT_EQ(snapshot.backends.at(1).message, "wmi did not answer within 700ms (see --timeout)");

  start.set_value();
  const auto complete = [](const Gpu& gpu) {
    return gpu.identity.properties.contains("processor") && gpu[kMemoryUsed].fresh();
  };
  while (!complete(Sample().gpus.at(0))) continue;
  EXPECT_EQ(system_->calls("QueryWmi"), 1);
}

TEST_F(WindowsTest, WmiListsTheAdaptersIfTheDeviceListFails) {
  Plug({kRadeon});
  Fail("DisplayDevices", absl::UnavailableError("no list"));
  const Gpu gpu = OnlyGpu();
  EXPECT_EQ(gpu.identity.id, "0000:03:00.0");
  EXPECT_EQ(gpu[kMemoryTotal].number, 8 * kGiB);
  EXPECT_EQ(gpu[kMemoryUsed].number, 1003);
  EXPECT_EQ(log_, std::vector<std::string>{"no list"});
}

TEST_F(WindowsTest, ABrokenWmiCostsOnlyItsOwnFieldsAndIsLeftAlone) {
  Plug({kRadeon});
  Fail("QueryWmi", absl::UnavailableError("no service"));
  for (int i = 0; i < 3; ++i) EXPECT_EQ(OnlyGpu()[kMemoryUsed].number, 1003);
  EXPECT_EQ(system_->calls("QueryWmi"), 1);
  EXPECT_EQ(log_, std::vector<std::string>{"no service"});
}

TEST_F(WindowsTest, CountersThatFailSayWhyAndComeBack) {
  Plug({kRadeon});
  retry_after_ = {};
  Fail("OpenCounters", absl::NotFoundError("no counters"));
  EXPECT_EQ(Sample().backends.at(2).state, BackendStatus::State::kAbsent);
  Fail("Collect", absl::UnavailableError("no data"));
  EXPECT_EQ(OnlyGpu()[kUtilization], Value::Unavailable("no data"));
  Fail("DescribeLuid", absl::UnavailableError("busy"));
  EXPECT_FALSE(OnlyGpu()[kMemoryUsed].fresh());
  Fail("", absl::OkStatus());
  EXPECT_EQ(OnlyGpu()[kMemoryUsed].number, 1003);
  EXPECT_TRUE(log_.empty());
}

TEST_F(WindowsTest, ADisabledAdapterIsListedWithItsProblem) {
  Plug({kRadeon});
  system_->Change([](FakePc& pc) {
    pc.devices[0].problem_code = 22;
    pc.counters.clear();
  });
  EXPECT_EQ(OnlyGpu()[kUtilization].reason, "Device Manager shows problem code 22");
  const Finding finding = MakeRegistryBackend(system_)->Diagnose().at(0);
  EXPECT_EQ(finding.state, Finding::State::kProblem);
  EXPECT_EQ(finding.remedy, "enable it in Device Manager (devmgmt.msc)");
}

TEST_F(WindowsTest, DiagnosisNamesWhatWorksAndHowToMendTheRest) {
  using State = Finding::State;
  for (const auto& backend :
       {MakeRegistryBackend(system_), MakeWmiBackend(system_), MakeCounterBackend(system_)}) {
    EXPECT_EQ(backend->Diagnose().at(0).state, State::kNotNeeded) << backend->name();
  }
  Plug({kRadeon, Unplaced(kArc)});
  system_->Change([](FakePc& pc) { pc.luids.erase(0x1'0000'C004); });
  const std::vector<Finding> adapters = MakeRegistryBackend(system_)->Diagnose();
  EXPECT_EQ(adapters.at(0).detail, "0000:03:00.0 (Card) is matched by its PCI location");
  EXPECT_EQ(adapters.at(1).detail,
            "pci-8086-56a0-0 (Card) has no PCI location, so it is matched by order");
  EXPECT_EQ(MakeWmiBackend(system_)->Diagnose().at(0).detail, "Win32_VideoController lists 2 GPUs");
  const std::vector<Finding> counters = MakeCounterBackend(system_)->Diagnose();
  EXPECT_EQ(counters.at(0).state, State::kFound);
  EXPECT_EQ(counters.at(1).state, State::kProblem);

  for (const auto& [method, backend] : {std::pair("DisplayDevices", MakeRegistryBackend(system_)),
                                        std::pair("QueryWmi", MakeWmiBackend(system_)),
                                        std::pair("OpenCounters", MakeCounterBackend(system_))}) {
    Fail(method, absl::UnavailableError("broken"));
    const Finding finding = backend->Diagnose().at(0);
    EXPECT_EQ(finding.state, State::kProblem) << method;
    EXPECT_EQ(finding.detail, "broken");
    EXPECT_NE(finding.remedy, "");
  }
}

TEST_F(WindowsTest, TenThousandSamplesWithFailuresLeakNothingAndLogNothingTwice) {
  Plug({kRadeon});
  retry_after_ = {};
  system_->Change([calls = std::make_shared<std::atomic<int>>()](FakePc& pc) {
    pc.before = [calls](std::string_view method) {
      return ++*calls % 101 == 0 ? absl::UnavailableError(method) : absl::OkStatus();
    };
  });
  int sample = 0;
  int fresh = 0;
  const auto run = [&](int samples) {
    for (const int end = sample + samples; sample < end; ++sample) {
      // A new process every time, and now and then a change that restarts the sources.
      system_->Change([&](FakePc& pc) {
        pc.counters[kEngines].erase(Engine(100 + sample, kRadeon, 0, "3D"));
        pc.devices[0].problem_code = sample % 100 == 99 ? 43 : 0;
      });
      Work({{Engine(4, kRadeon, 0, "3D"), 10}, {Engine(101 + sample, kRadeon, 0, "3D"), 5}});
      for (const Gpu& gpu : Sample().gpus) fresh += gpu[kUtilization].fresh();
    }
  };
  run(550);
  const int64_t heap = HeapBytes();
  const int descriptors = OpenDescriptors();
  run(10'000);

  EXPECT_GT(fresh, 8'000);
  EXPECT_LT(HeapBytes() - heap, 128 << 10);  // The smallest leak, 16 bytes a sample, is more.
  EXPECT_EQ(OpenDescriptors(), descriptors);
  EXPECT_FALSE(log_.empty());
  EXPECT_EQ(std::set(log_.begin(), log_.end()).size(), log_.size());
  source_.reset();
  EXPECT_GT(system_->calls("OpenCounters"), 100);
  EXPECT_EQ(system_->open_queries(), 0);
}

}  // namespace
}  // namespace gpukit::windows
