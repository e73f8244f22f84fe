// The macOS source over time: failures, hot plugging, hangs and leaks. from_ioreg_test.py has the
// values.

#include "hal/darwin/backend.h"

#include <atomic>
#include <chrono>
#include <cstdint>
#include <future>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/strings/substitute.h"
#include "gtest/gtest.h"
#include "policy/snapshot.h"
#include "sampler/live_source.h"
#include "tests/monitor/darwin/fake_iokit.h"
#include "tests/monitor/darwin/ioreg.h"
#include "tests/support/footprint/footprint.h"

namespace gpukit::darwin {
namespace {

const std::string kIntel = R"(
+-o IGPU@2  <class IOPCIDevice>
    "vendor-id" = <86800000>
    "pcidebug" = "0:2:0"
  +-o IntelAccelerator  <class IntelAccelerator>
      "PerformanceStatistics" = {"Device Utilization %"=9}
)";
const std::string kRadeon = R"(
+-o GFX0@0  <class IOPCIDevice>
    "vendor-id" = <02100000>
    "pcidebug" = "1:0:0"
    "model" = <"Radeon">
    "VRAM,totalMB" = 4096
  +-o AMDAccelerator  <class AMDAccelerator>
      "PerformanceStatistics" = {"Device Utilization %"=40,"inUseVidMemoryBytes"=1024}
)";
const std::string kSwitchedOff = R"("AGCInfo" = {"poweredOffByAGC"=Yes})";

FakeMac Mac(const std::string& ioreg) { return {*ParseIoreg(ioreg), 1 << 30}; }

class IoKitTest : public testing::Test {
 protected:
  Snapshot Sample() { return *source_->Next(); }

  void Start(std::chrono::nanoseconds timeout = std::chrono::minutes(1),
             const Libraries& libraries = FakeLibraries()) {
    const auto log = [this](std::string_view message) { log_.emplace_back(message); };
    source_ = std::make_unique<LiveSource>(Backends{MakeIoKitBackend(libraries)},
                                           LiveSource::Options{.timeout = timeout, .log = log});
  }

  std::vector<std::string> log_;
  std::unique_ptr<LiveSource> source_;
};

TEST_F(IoKitTest, EverySampleReadsAfresh) {
  InstallFakeMac(Mac(kRadeon + kSwitchedOff));
  Start();
  EXPECT_EQ(Sample().gpus.at(0).state, DeviceState::kSuspended);
  InstallFakeMac(Mac(kRadeon));
  EXPECT_EQ(Sample().gpus.at(0)[Metric::kUtilization], Value::Fresh(40, Source::kIoKit));
}

// After `step` equal spells of work, in each of which the GPU ran at 400 and at 1200 MHz as 1 to 3.
FakeMac AppleSilicon(int64_t step) {
  FakeMac mac = Mac(absl::Substitute(R"(
+-o pmgr@3B700000  <class AppleARMIODevice>
    "voltage-states9" = <00000000000000000084d71771020000008c8647e8030000>
+-o AGXAcceleratorG13X  <class AGXAcceleratorG13X>
    "PerformanceStatistics" = {"Device Utilization %"=50,"In use system memory"=1}
    "Energy Model" = {"IOReportChannels"=({"name"="CPU Energy","unit"="mJ","value"=9},{"name"="GPU Energy","unit"="nJ ","value"=$0000000000})}
    "GPU Stats" = {"IOReportChannels"=({"name"="GPUPH","states"=({"name"="OFF","value"=$0999},{"name"="P1","value"=$0},{"name"="P2","value"=$1},{"name"="P3","value"=0})})}
  +-o First  <class AGXDeviceUserClient>
      "IOUserClientCreator" = "pid 410, Window, Server"
      "AppUsage" = ({"API"="Metal","accumulatedGPUTime"=5},{"accumulatedGPUTime"=$0000})
  +-o Second  <class AGXDeviceUserClient>
      "IOUserClientCreator" = "pid 77, unused"
      "AppUsage" = ()
)",
                                     step, 3 * step));
  mac.io_report = mac.registry.accelerators.at(0)->properties;
  mac.smc = {{"Tg05", 51.5}, {"Tg0D", 48}, {"Tg0L", 9000}, {"Tp01", 90}};
  return mac;
}

TEST_F(IoKitTest, AppleSiliconHasPowerClockTemperatureAndProcesses) {
  const int64_t live = CountFakeObjects().live();
  const auto sample_at = [&](int64_t step) {
    InstallFakeMac(AppleSilicon(step));
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
    return Sample().gpus.at(0);
  };
  Start();
  EXPECT_FALSE(sample_at(1)[Metric::kPower].fresh());
  const Gpu gpu = sample_at(2);
  EXPECT_DOUBLE_EQ(gpu[Metric::kEnergy].number, 2);
  EXPECT_GT(gpu[Metric::kPower].number, 0);
  EXPECT_LE(gpu[Metric::kPower].number, 1 / 0.15);
  EXPECT_EQ(gpu[Metric::kCoreClock], Value::Fresh(1000, Source::kIoReport));
  EXPECT_EQ(gpu[Metric::kCoreClockMax], Value::Fresh(1200, Source::kIoReport));
  EXPECT_EQ(gpu[Metric::kTemperature], Value::Fresh(51.5, Source::kSmc));
  ASSERT_EQ(gpu.processes.size(), 1);
  EXPECT_EQ(gpu.processes[0].info.pid, 410);
  EXPECT_EQ(gpu.processes[0].info.name, "Window, Server");
  EXPECT_GT(gpu.processes[0].utilization_percent.value_or(0), 0);
  EXPECT_EQ(sample_at(2)[Metric::kCoreClock], Value::Fresh(0, Source::kIoReport));
  source_.reset();
  EXPECT_EQ(CountFakeObjects().live(), live);
}

TEST_F(IoKitTest, AppleSiliconWithoutThePrivateLibraryKeepsTheRest) {
  InstallFakeMac(AppleSilicon(1));
  Start(std::chrono::minutes(1), {"", "", "", "/no/libIOReport.dylib"});
  const Gpu gpu = Sample().gpus.at(0);
  EXPECT_EQ(gpu[Metric::kPower].reason, "IOReport does not count this GPU's energy");
  EXPECT_EQ(gpu[Metric::kTemperature].number, 51.5);
}

TEST_F(IoKitTest, AnExternalGpuComesAndGoes) {
  InstallFakeMac(Mac(kIntel));
  Start();
  EXPECT_EQ(Sample().gpus.size(), 1);
  InstallFakeMac(Mac(kIntel + kRadeon));
  EXPECT_EQ(Sample().gpus.at(1).identity.name, "Radeon");
  InstallFakeMac(Mac(kIntel));
  EXPECT_EQ(Sample().gpus.size(), 1);
  EXPECT_TRUE(log_.empty());
}

TEST_F(IoKitTest, AGpuThatCannotBeReadIsLostAndTheOtherIsNot) {
  FakeMac mac = Mac(kIntel + kRadeon);
  InstallFakeMac(mac);
  Start();
  Sample();
  mac.fails = [](std::string_view function, const std::string& class_name) {
    return function == "IORegistryEntryCreateCFProperties" && class_name == "AMDAccelerator";
  };
  InstallFakeMac(mac);
  const Snapshot snapshot = Sample();
  EXPECT_TRUE(snapshot.gpus.at(0)[Metric::kUtilization].fresh());
  EXPECT_EQ(snapshot.gpus.at(1).state, DeviceState::kLost);
  EXPECT_EQ(snapshot.gpus.at(1)[Metric::kUtilization].reason,
            "IORegistryEntryCreateCFProperties failed with 0xe00002bc");
}

TEST_F(IoKitTest, AMissingFrameworkOrFunctionIsNamedAndNotLogged) {
  Start(std::chrono::minutes(1), {});
  BackendStatus status = Sample().backends.at(0);
  EXPECT_EQ(status.state, BackendStatus::State::kAbsent);
  EXPECT_NE(status.message.find("CoreFoundation.framework"), std::string::npos);

  Start(std::chrono::minutes(1), {"", "libm.so.6", ""});
  status = Sample().backends.at(0);
  EXPECT_EQ(status.message, "the system's libraries lack IOServiceMatching");
  EXPECT_TRUE(log_.empty());
}

TEST_F(IoKitTest, DiagnosisSaysHowEachGpuFares) {
  const auto backend = MakeIoKitBackend(FakeLibraries());
  InstallFakeMac({});
  EXPECT_EQ(backend->Diagnose().at(0).state, Finding::State::kNotNeeded);

  InstallFakeMac(Mac(kIntel + kRadeon + kSwitchedOff + R"(
+-o NVKernel  <class NVKernel>
    "PerformanceStatistics" = {"vramUsedBytes"=1})"));
  const std::vector<Finding> findings = backend->Diagnose();
  ASSERT_EQ(findings.size(), 3);
  EXPECT_EQ(findings[0].detail, "0000:00:02.0 (IntelAccelerator) publishes its statistics");
  EXPECT_EQ(findings[1].state, Finding::State::kFound);
  EXPECT_EQ(findings[2].state, Finding::State::kProblem);
  EXPECT_EQ(findings[2].detail, "accelerator0 (NVKernel) publishes no utilization");

  InstallFakeMac({.fails = [](std::string_view, const std::string&) { return true; }});
  EXPECT_EQ(backend->Diagnose().at(0).detail, "IOServiceMatching failed");
}

TEST_F(IoKitTest, TenThousandSamplesWithFailuresLeakNothingAndLogNothingTwice) {
  const FakeCounts at_start = CountFakeObjects();
  FakeMac both = Mac(kIntel + kRadeon);
  const auto calls = std::make_shared<std::atomic<int>>();
  both.fails = [calls](std::string_view, const std::string&) { return ++*calls % 101 == 0; };
  const FakeMac one = Mac(kIntel);
  Start();

  int fresh = 0;
  const auto run = [&](int samples) {
    for (int i = 0; i < samples; ++i) {
      if (i % 100 == 0) InstallFakeMac(both);
      if (i % 100 == 95) InstallFakeMac(one);
      for (const Gpu& gpu : Sample().gpus) fresh += gpu[Metric::kUtilization].fresh();
    }
  };
  run(500);
  const int64_t heap = HeapBytes();
  const int descriptors = OpenDescriptors();
  run(10'000);

  EXPECT_GT(fresh, 15'000);
  EXPECT_LT(HeapBytes() - heap, 128 << 10);  // The smallest leak, 16 bytes a sample, is more.
  EXPECT_EQ(OpenDescriptors(), descriptors);
  EXPECT_FALSE(log_.empty());
  EXPECT_EQ(std::set(log_.begin(), log_.end()).size(), log_.size());
  source_.reset();
  EXPECT_GT(CountFakeObjects().created - at_start.created, 100'000);
  EXPECT_EQ(CountFakeObjects().live(), at_start.live());
}

TEST_F(IoKitTest, AHungDriverCostsOnlyItsOwnValues) {
  FakeMac mac = Mac(kIntel + kRadeon);
  InstallFakeMac(mac);
  Start(std::chrono::milliseconds(200));
  const auto sample_until_fresh = [&](size_t index) {
    for (;;) {
      Snapshot snapshot = Sample();
      if (snapshot.gpus.size() == 2 && snapshot.gpus[index][Metric::kUtilization].fresh()) {
        return snapshot;
      }
    }
  };
  sample_until_fresh(1);

  std::promise<void> release;
  mac.fails = [released = release.get_future().share()](std::string_view function,
                                                        const std::string& class_name) {
    if (function == "IORegistryEntryCreateCFProperties" && class_name == "AMDAccelerator") {
      released.wait();
    }
    return false;
  };
  InstallFakeMac(mac);
  EXPECT_EQ(sample_until_fresh(0).gpus[1][Metric::kUtilization].reason,
            "iokit did not answer within 200ms (see --timeout)");
  release.set_value();
  sample_until_fresh(1);
  EXPECT_EQ(log_.size(), 1);
}

}  // namespace
}  // namespace gpukit::darwin
