#include "policy/merger.h"

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "gtest/gtest.h"

namespace gpukit {
namespace {

using enum Metric;
using enum Source;

constexpr int64_t kSecond = 1'000'000'000;

DeviceReport Report(std::vector<Reading> readings, const char* id = "0000:03:00.0") {
  return {.identity = {.id = id}, .readings = std::move(readings)};
}

Counter Energy(double joules, int second) {
  return {static_cast<uint64_t>(joules * 1e6), static_cast<uint64_t>(second * kSecond), 1e3};
}

class MergerTest : public testing::Test {
 protected:
  // Each call is one second after the last.
  std::vector<Gpu> Merge(std::vector<DeviceReport> reports) {
    return merger_.Merge({now_ns_ += kSecond, std::move(reports)});
  }
  Gpu One(std::vector<Reading> readings) { return Merge({Report(std::move(readings))}).at(0); }
  Value Power(const Counter& counter) { return One({{kPower, kHwmon, counter}})[kPower]; }

 private:
  Merger merger_;
  int64_t now_ns_ = 0;
};

TEST_F(MergerTest, FirstFreshSourceWinsAndIsNamed) {
  EXPECT_EQ(One({{kTemperature, kHwmon, 50.0}, {kTemperature, kLevelZero, 52.0}})[kTemperature],
            Value::Fresh(52, kLevelZero));
  EXPECT_EQ(One({{kFanRpm, kLevelZero, 900.0}, {kFanRpm, kHwmon, 0.0}})[kFanRpm],
            Value::Fresh(0, kHwmon));
}

TEST_F(MergerTest, SeededGivesWayUntilItIsFresh) {
  EXPECT_EQ(One({{kPower, kLevelZero, Energy(10, 1)}, {kPower, kHwmon, 30.0}})[kPower],
            Value::Fresh(30, kHwmon));
  EXPECT_EQ(One({{kPower, kLevelZero, Energy(52, 2)}, {kPower, kHwmon, 30.0}})[kPower],
            Value::Fresh(42, kLevelZero));
}

TEST_F(MergerTest, SmallOvershootIsClampedAndAbsurdValueFallsThrough) {
  EXPECT_EQ(One({{kUtilization, kSysfs, 103.0}})[kUtilization], Value::Fresh(100, kSysfs));
  for (const double absurd : {9000.0, -1.0, std::nan(""), HUGE_VAL}) {
    EXPECT_EQ(One({{kUtilization, kSysfs, absurd}, {kUtilization, kGpuMetrics, 7.0}})[kUtilization],
              Value::Fresh(7, kGpuMetrics));
  }
  EXPECT_EQ(One({{kPower, kHwmon, 4e12}})[kPower].reason, "hwmon gave the implausible value 4e+12");
}

TEST_F(MergerTest, UsedMemoryStaysWithinTheTotal) {
  const auto with_used = [&](double used) {
    return One({{kMemoryTotal, kSysfs, 1000.0}, {kMemoryUsed, kSysfs, used}});
  };
  EXPECT_EQ(with_used(400)[kMemoryFree], Value::Fresh(600, kSysfs));
  EXPECT_EQ(with_used(1010)[kMemoryUsed].number, 1000);
  EXPECT_FALSE(with_used(9000)[kMemoryUsed].fresh());
  EXPECT_FALSE(with_used(9000)[kMemoryFree].fresh());
}

TEST_F(MergerTest, EnergyFallingFrom22MJTo200JGivesNoPowerThenARightOne) {
  EXPECT_EQ(Power(Energy(22e6, 1)), Value::Seeded(kHwmon));
  EXPECT_EQ(Power(Energy(200, 2)), Value::Seeded(kHwmon));
  EXPECT_EQ(Power(Energy(245, 3)), Value::Fresh(45, kHwmon));
}

TEST_F(MergerTest, NoElapsedTimeGivesNoRateAndKeepsTheBaseline) {
  Power(Energy(100, 1));
  EXPECT_EQ(Power(Energy(110, 1)), Value::Seeded(kHwmon));
  EXPECT_EQ(Power(Energy(130, 2)), Value::Fresh(30, kHwmon));
}

TEST_F(MergerTest, ClockRunningBackwardsSeedsAnew) {
  Power(Energy(100, 5));
  EXPECT_EQ(Power(Energy(110, 2)), Value::Seeded(kHwmon));
  EXPECT_EQ(Power(Energy(130, 3)), Value::Fresh(20, kHwmon));
}

TEST_F(MergerTest, NarrowCounterWrapsButALongFallIsAReset) {
  Power({.count = 0xfffffff0, .base = 1, .bits = 32});
  EXPECT_EQ(Power({.count = 0x10, .base = 2, .bits = 32}), Value::Fresh(32, kHwmon));
  EXPECT_EQ(Power({.count = 0x08, .base = 3, .bits = 32}), Value::Seeded(kHwmon));
}

TEST_F(MergerTest, CounterThatMustAdvanceIsNeverZeroForStandingStill) {
  Power({.count = 100, .base = 1, .must_advance = true});
  EXPECT_EQ(Power({.count = 100, .base = 2, .must_advance = true}), Value::Seeded(kHwmon));
  EXPECT_EQ(Power({.count = 140, .base = 3, .must_advance = true}), Value::Fresh(20, kHwmon));
}

TEST_F(MergerTest, CounterThatStepsBackIsHeldUntilItCatchesUp) {
  Power({.count = 100, .base = 1, .may_step_back = true});
  EXPECT_EQ(Power({.count = 90, .base = 2, .may_step_back = true}), Value::Fresh(0, kHwmon));
  EXPECT_EQ(Power({.count = 105, .base = 3, .may_step_back = true}), Value::Fresh(5, kHwmon));
}

TEST_F(MergerTest, CounterThatWasAwaySeedsAnew) {
  Power(Energy(100, 1));
  One({});
  EXPECT_EQ(Power(Energy(130, 3)), Value::Seeded(kHwmon));
}

TEST_F(MergerTest, EnergyTotalIgnoresResetsLeapsAndChangesOfSource) {
  const auto total = [&](Source source, double joules) {
    return One({{kEnergy, source, joules}})[kEnergy].number;
  };
  EXPECT_EQ(total(kHwmon, 22e6), 22e6);
  EXPECT_EQ(total(kHwmon, 200), 22e6);
  EXPECT_EQ(total(kHwmon, 250), 22e6 + 50);
  EXPECT_EQ(total(kHwmon, 9e9), 22e6 + 50);
  EXPECT_EQ(total(kLevelZero, 9e9 + 7), 22e6 + 50);
  EXPECT_EQ(total(kLevelZero, 9e9 + 17), 22e6 + 60);
}

TEST_F(MergerTest, BusiestEngineOfOneSourceIsTheUtilization) {
  const Gpu gpu = One({{kUtilization, kPerfPmu, 20.0, "render"},
                       {kUtilization, kPerfPmu, 70.0, "video"},
                       {kUtilization, kIdleResidency, 99.0, "gt0"}});
  EXPECT_EQ(gpu[kUtilization], Value::Fresh(70, kPerfPmu));
  EXPECT_EQ(gpu.engines.size(), 2U);
}

TEST_F(MergerTest, ClientsAddUpByProcessAndByEngine) {
  DeviceReport report = Report({});
  report.source = kFdinfo;
  report.sum_clients = true;
  report.clients = {{.id = 1, .process = {.pid = 7}, .memory_bytes = 5, .engines = {{"gfx", 30.0}}},
                    {.id = 2, .process = {.pid = 7}, .memory_bytes = 6, .engines = {{"gfx", 20.0}}},
                    {.id = 3, .process = {.pid = 8}, .engines = {{"gfx", 90.0}}}};
  const Gpu gpu = Merge({report}).at(0);
  EXPECT_EQ(gpu.processes.at(0).memory_bytes, 11U);
  EXPECT_EQ(gpu.processes.at(0).utilization_percent, 50);
  EXPECT_EQ(gpu.processes.at(1).memory_bytes, std::nullopt);
  EXPECT_EQ(gpu[kUtilization], Value::Fresh(100, kFdinfo));
}

TEST_F(MergerTest, IdleClientsAreNoIdleGpuWhileOthersAreHidden) {
  DeviceReport report = Report({{kUtilization, kIdleResidency, 80.0}});
  report.source = kFdinfo;
  report.sum_clients = true;
  report.clients = {{{.id = 1, .engines = {{"render", 0.0}}}}};
  EXPECT_EQ(Merge({report}).at(0)[kUtilization], Value::Fresh(0, kFdinfo));
  report.clients_reason = "hidden";
  EXPECT_EQ(Merge({report}).at(0)[kUtilization], Value::Fresh(80, kIdleResidency));
}

TEST_F(MergerTest, OneGpuSeenBySeveralSourcesIsOneGpu) {
  DeviceReport sysfs = {.identity = {.id = "a", .name = "10de:2330", .driver = "nvidia"}};
  DeviceReport nvml = {.source = kNvml, .identity = {.id = "a", .uuid = "u", .name = "H100"}};
  DeviceReport by_uuid = {
      .source = kLevelZero, .identity = {.uuid = "u"}, .readings = {{kPower, kLevelZero, 9.0}}};
  DeviceReport npu = {.source = kFdinfo, .identity = {.id = "b"}, .supplement = true};
  const std::vector<Gpu> gpus = Merge({by_uuid, sysfs, npu, nvml});
  ASSERT_EQ(gpus.size(), 1U);
  EXPECT_EQ(gpus[0].identity, (Identity{"a", "u", "", "H100", "nvidia"}));
  EXPECT_EQ(gpus[0][kPower].number, 9);
}

TEST_F(MergerTest, OrdinalsPairUpOnlyWhenTheCountsAgree) {
  const auto wmi = [](const char* id, int ordinal) {
    return DeviceReport{
        .source = kWmi, .identity = {.id = id, .vendor = "intel", .name = id}, .ordinal = ordinal};
  };
  const auto sysman = [](const char* id) {
    return DeviceReport{.source = kLevelZero, .identity = {.id = id, .vendor = "intel"}};
  };
  const std::vector<Gpu> gpus = Merge({wmi("y", 1), wmi("x", 0), sysman("b"), sysman("a")});
  ASSERT_EQ(gpus.size(), 2U);
  EXPECT_EQ(gpus[0].identity.id + gpus[0].identity.name, "ax");
  EXPECT_EQ(gpus[1].identity.id + gpus[1].identity.name, "by");
  EXPECT_EQ(Merge({wmi("y", 1), wmi("x", 0), sysman("a")}).size(), 3U);
}

TEST_F(MergerTest, SuspendedGpuHasNoValuesWhateverAnotherSourceSays) {
  DeviceReport asleep = Report({});
  asleep.state = DeviceState::kSuspended;
  EXPECT_EQ(Merge({asleep, Report({{kPower, kNvml, 0.0}})}).at(0)[kPower],
            Value::Unavailable("the GPU is suspended"));
}

TEST_F(MergerTest, IndexSurvivesOtherGpusComingAndGoing) {
  Merge({Report({}, "c"), Report({}, "b")});
  EXPECT_EQ(Merge({Report({}, "c")}).at(0).index, 1);
  const std::vector<Gpu> gpus = Merge({Report({}, "a"), Report({}, "b"), Report({}, "c")});
  EXPECT_EQ(gpus.at(0).identity.id + gpus.at(1).identity.id + gpus.at(2).identity.id, "bca");
}

}  // namespace
}  // namespace gpukit
