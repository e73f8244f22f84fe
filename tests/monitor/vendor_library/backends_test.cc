// What the binary cannot show on Linux: the back ends beside the sources of Windows and the DRM
// query, as a library, and with a short retry period. Also what they tell `gpukit doctor`.

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "hal/backend.h"
#include "hal/level_zero/level_zero_backend.h"
#include "hal/nvml/nvml_backend.h"
#include "policy/merger.h"
#include "policy/snapshot.h"

namespace gpukit {
namespace {

using enum Finding::State;

constexpr char kAddress[] = "0000:03:00.0";
constexpr char kNowhere[] = "/nonexistent/library.so";
constexpr double kGiB = 1 << 30;

// Returns the path of a copy of the fake, which has its own state.
std::string Install(const char* fake, const char* variable, const std::string& scenario) {
  static int copies = 0;
  const std::string path = testing::TempDir() + "/fake" + std::to_string(++copies);
  std::ofstream(path + ".txt") << scenario;
  std::ofstream(path + ".so") << std::ifstream(fake).rdbuf();
  setenv(variable, (path + ".txt").c_str(), 1);
  return path + ".so";
}

std::string Sysman(const std::string& changes = "") {
  return Install("tests/monitor/level_zero/libfake_sysman.so", "GPUKIT_FAKE_SYSMAN", R"(
      gpu0.pci = 0000:03:00.0
      gpu0.name = Sysman's name
      gpu0.driver_version = Sysman's version
      gpu0.temp0.celsius = 61
      gpu0.power0.watts = 120
      gpu0.memory0.location = 1
      gpu0.memory0.size = 0x300000000
      gpu0.memory0.free = 0x240000000
      gpu0.engine0.percent = 75
      gpu0.clock0.mhz = 2400
      gpu0.fan0.rpm = 1500
      )" + changes);
}

std::string Nvml(const std::string& changes = "") {
  return Install("tests/monitor/nvml/libfake_nvml.so", "GPUKIT_FAKE_NVML", R"(
      driver_version = 590.48
      gpu0.pci = 00000000:03:00.0
      gpu0.temperature = 57
      )" + changes);
}

CardWatch OneCard(const std::string& driver, bool suspended = false) {
  return {.list = [=] { return std::vector<KnownCard>{{kAddress, driver, suspended}}; },
          .is_suspended = [=](const std::string&) { return suspended; }};
}

DeviceReport Baseline(Source source, const std::string& vendor = "intel") {
  return {.source = source,
          .identity = {.id = kAddress,
                       .vendor = vendor,
                       .name = "The system's name",
                       .properties = {{"driver_version", "32.0"}, {"pnp_id", "PCI\\VEN"}}},
          .readings = {{Metric::kMemoryTotal, source, 2 * kGiB}}};
}

// The only GPU after two samples.
Gpu Merged(Backend& backend, const DeviceReport& baseline) {
  Merger merger;
  std::vector<Gpu> gpus;
  for (int sample = 0; sample < 2; ++sample) {
    Round round = {.devices = {baseline}};
    for (const auto& probe : backend.Discover().value_or(std::vector<std::shared_ptr<Probe>>())) {
      for (DeviceReport& report : probe->Read()) round.devices.push_back(std::move(report));
    }
    gpus = merger.Merge(round);
  }
  EXPECT_EQ(gpus.size(), 1);
  return gpus.at(0);
}

Value FromSysman(double number) { return Value::Fresh(number, Source::kLevelZero); }

TEST(SysmanOnWindows, WmiNamesTheGpuAndSysmanGivesEveryReading) {
  const Gpu gpu = Merged(*MakeLevelZeroBackend({.library = Sysman()}), Baseline(Source::kWmi));
  EXPECT_EQ(gpu.identity.name, "The system's name");
  EXPECT_EQ(gpu.identity.properties.at("driver_version"), "32.0");
  EXPECT_EQ(gpu.identity.properties.at("pnp_id"), "PCI\\VEN");
  EXPECT_EQ(gpu[Metric::kUtilization], FromSysman(75));
  EXPECT_EQ(gpu[Metric::kPower], FromSysman(120));
  EXPECT_EQ(gpu[Metric::kTemperature], FromSysman(61));
  EXPECT_EQ(gpu[Metric::kCoreClock], FromSysman(2400));
  EXPECT_EQ(gpu[Metric::kMemoryTotal], FromSysman(12 * kGiB));
  EXPECT_EQ(gpu[Metric::kMemoryUsed], FromSysman(3 * kGiB));
  EXPECT_EQ(gpu[Metric::kFanRpm], FromSysman(1500));
}

TEST(SysmanOnWindows, AdapterRamStaysWhenSysmanHasNoMemory) {
  const auto backend = MakeLevelZeroBackend({.library = Sysman("zesMemoryGetState = 0x78000003")});
  const Gpu gpu = Merged(*backend, Baseline(Source::kWmi));
  EXPECT_EQ(gpu[Metric::kMemoryTotal], Value::Fresh(2 * kGiB, Source::kWmi));
  EXPECT_EQ(gpu[Metric::kTemperature], FromSysman(61));
}

TEST(SysmanOnWindows, AnAdapterWithoutALocationIsMatchedByOrdinal) {
  DeviceReport adapter = Baseline(Source::kWmi);
  adapter.identity.id = "PCI\\VEN";
  adapter.ordinal = 0;
  const Gpu gpu = Merged(*MakeLevelZeroBackend({.library = Sysman()}), adapter);
  EXPECT_EQ(gpu.identity.name, "The system's name");
  EXPECT_EQ(gpu[Metric::kTemperature], FromSysman(61));
}

TEST(SysmanOnLinux, MemoryIsSysmanThenTheDrmQuery) {
  const DeviceReport drm = Baseline(Source::kDrmQuery);
  EXPECT_EQ(Merged(*MakeLevelZeroBackend({.library = Sysman()}), drm)[Metric::kMemoryTotal],
            FromSysman(12 * kGiB));
  const auto failing = MakeLevelZeroBackend({.library = Sysman("zesMemoryGetState = 0x70010000")});
  EXPECT_EQ(Merged(*failing, drm)[Metric::kMemoryTotal], Value::Fresh(2 * kGiB, Source::kDrmQuery));
}

TEST(SysmanAsALibrary, NeverSetsTheEnvironmentAndSoDoesNotStartTheOldWay) {
  unsetenv("ZES_ENABLE_SYSMAN");
  const auto backend = MakeLevelZeroBackend({.library = Sysman("zesInit = 0x78000001")});
  EXPECT_EQ(backend->Discover().status().message(), "Level Zero has no driver with Sysman");
  EXPECT_EQ(std::getenv("ZES_ENABLE_SYSMAN"), nullptr);
}

TEST(SysmanAsALibrary, ListsTheDevicesAgainAfterAFailure) {
  const auto backend = MakeLevelZeroBackend(
      {.library = Sysman("zesDeviceGet = 0x70000001 | 0"), .retry_period = {}});
  EXPECT_EQ(Merged(*backend, Baseline(Source::kWmi))[Metric::kTemperature], FromSysman(61));
}

TEST(NvmlOnWindows, JoinsWmiAndNamesProcessesItself) {
  const auto backend = MakeNvmlBackend(
      {.library = Nvml("gpu0.graphics0.pid = 4\nprocess.4 = C:\\Windows\\System32\\dwm.exe")});
  const Gpu gpu = Merged(*backend, Baseline(Source::kWmi, "nvidia"));
  EXPECT_EQ(gpu[Metric::kTemperature], Value::Fresh(57, Source::kNvml));
  ASSERT_EQ(gpu.processes.size(), 1);
  EXPECT_EQ(gpu.processes[0].info.name, "dwm.exe");
  EXPECT_FALSE(gpu.processes[0].memory_bytes);
}

TEST(NvmlAsALibrary, TriesAgainWhatHasFailed) {
  for (const std::string call : {"nvmlInit_v2", "nvmlDeviceGetHandleByPciBusId_v2"}) {
    const auto backend = MakeNvmlBackend(
        {.library = Nvml(call + " = 9 | 0"), .cards = OneCard("nvidia"), .retry_period = {}});
    EXPECT_EQ(Merged(*backend, Baseline(Source::kSysfs, "nvidia"))[Metric::kTemperature],
              Value::Fresh(57, Source::kNvml));
  }
}

void ExpectLast(const std::shared_ptr<Backend>& backend, Finding::State state,
                const std::string& detail, const std::string& remedy = "") {
  const std::vector<Finding> findings = backend->Diagnose();
  ASSERT_FALSE(findings.empty());
  const Finding& last = findings.back();
  SCOPED_TRACE(last.detail + "; " + last.remedy);
  EXPECT_EQ(last.source, backend->name());
  EXPECT_EQ(last.state, state);
  EXPECT_NE(last.detail.find(detail), std::string::npos);
  EXPECT_NE(last.remedy.find(remedy), std::string::npos);
  EXPECT_EQ(last.remedy.empty(), remedy.empty());
}

TEST(Diagnose, AMissingLibraryIsAProblemOnlyForAGpuThatItCouldRead) {
  const auto nvml = [](CardWatch cards) {
    return MakeNvmlBackend({.library = kNowhere, .cards = std::move(cards)});
  };
  ExpectLast(nvml({}), kNotNeeded, kNowhere);
  ExpectLast(nvml(OneCard("nouveau")), kNotNeeded, kNowhere);
  ExpectLast(nvml(OneCard("nvidia", /*suspended=*/true)), kProblem, kNowhere, "apt install");

  const auto sysman = [](CardWatch cards) {
    return MakeLevelZeroBackend({.library = kNowhere, .cards = std::move(cards)});
  };
  ExpectLast(sysman({}), kNotNeeded, kNowhere);
  ExpectLast(sysman(OneCard("vfio-pci")), kNotNeeded, kNowhere);
  ExpectLast(sysman(OneCard("xe")), kProblem, kNowhere, "apt install");
}

TEST(Diagnose, NvmlSaysWhatIsWrongAndHowToMendIt) {
  const auto with = [](const std::string& changes, bool suspended = false) {
    return MakeNvmlBackend({.library = Nvml(changes), .cards = OneCard("nvidia", suspended)});
  };
  ExpectLast(with(""), kFound, "driver 590.48");
  ExpectLast(with("nvmlInit_v2 = 9"), kProblem, "not loaded", "modprobe nvidia");
  ExpectLast(with("nvmlInit_v2 = 18"), kProblem, "differ in version", "reboot");
  ExpectLast(with("nvmlDeviceGetHandleByPciBusId_v2 = 4"), kProblem, kAddress, "usermod");
  ExpectLast(with("nvmlInit_v2 = 18", /*suspended=*/true), kFound, "suspended");
}

TEST(Diagnose, SysmanSaysWhatIsWrongAndHowToMendIt) {
  const auto with = [](const std::string& changes, bool suspended = false) {
    return MakeLevelZeroBackend({.library = Sysman(changes), .cards = OneCard("xe", suspended)});
  };
  ExpectLast(with(""), kFound, "zesInit");
  ExpectLast(with("zesInit = 0x78000001"), kProblem, "no driver", "apt install");
  ExpectLast(with("gpu_count = 0"), kProblem, "no GPU", "renderD");
  ExpectLast(with("zesDeviceEnumEngineGroups = 0x70010000"), kProblem, kAddress, "cap_perfmon");
  ExpectLast(with("zesMemoryGetState = 0x70000001"), kProblem, "lost", "reset");
  ExpectLast(with("zesInit = 0x78000001", /*suspended=*/true), kFound, "suspended");
}

}  // namespace
}  // namespace gpukit
