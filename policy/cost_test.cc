#include "policy/cost.h"

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "policy/busy_node.h"
#include "policy/cost_meter.h"

namespace gpukit {
namespace {

using enum Metric;
using Pair = std::pair<double, double>;
constexpr double kNone = NAN;

Gpu With(std::initializer_list<std::pair<Metric, double>> values,
         std::vector<Process> processes = {}) {
  Gpu gpu = {.identity = {.id = "a"}, .processes = std::move(processes)};
  gpu[kCoreClock] = Value::Fresh(1, Source::kNvml);  // A sign of life.
  for (const auto& [metric, number] : values) {
    if (!std::isnan(number)) gpu[metric] = Value::Fresh(number, Source::kNvml);
  }
  return gpu;
}

// One GPU, at these seconds, or else a second apart.
Cost CostOf(const std::vector<Gpu>& samples, const std::vector<int64_t>& seconds = {},
            CostMeter::Options options = {}) {
  CostMeter meter(std::move(options));
  for (size_t i = 0; i < samples.size(); ++i) {
    meter.Add({.unix_ms = 1000 * (seconds.empty() ? static_cast<int64_t>(i) : seconds[i]),
               .gpus = {samples[i]}});
  }
  return meter.Finish();
}

std::vector<Gpu> Series(Metric metric, const std::vector<double>& numbers) {
  std::vector<Gpu> samples;
  for (const double number : numbers) samples.push_back(With({{metric, number}}));
  return samples;
}

// The value and its seconds; -1 for an unknown figure.
Pair Of(const std::optional<Figure>& figure) {
  return figure ? Pair(figure->value, figure->seconds) : Pair(-1, -1);
}
Pair Of(const Cost& cost, Stat stat) { return Of(cost.gpus.at(0).figures[stat]); }

std::vector<std::string> Codes(const Cost& cost) {
  std::vector<std::string> codes;
  for (const Event& event : cost.events) codes.push_back(event.code);
  return codes;
}

Process Job(int64_t pid, const std::string& user, std::optional<double> percent,
            uint64_t bytes = 1) {
  return {
      .info = {.pid = pid, .user = user}, .memory_bytes = bytes, .utilization_percent = percent};
}

TEST(CostTest, NothingKnownIsNoFigure) {
  const Cost cost = CostOf({With({}), With({})});
  for (const StatInfo& info : kStats) EXPECT_FALSE(cost.gpus.at(0).figures[info.stat]) << info.name;
  EXPECT_EQ(cost.energy_joules, std::nullopt);
}

TEST(CostTest, TheCounterWinsAndBridgesSamplesThatLackIt) {
  const Cost cost = CostOf({With({{kEnergy, 1000}, {kPower, 5}}), With({{kPower, 5}}), With({}),
                            With({{kEnergy, 1300}, {kPower, 5}})});
  EXPECT_EQ(Of(cost, Stat::kEnergy), Pair(300, 3));
  EXPECT_EQ(Of(cost, Stat::kMeanPower), Pair(100, 3));
  EXPECT_FALSE(cost.gpus[0].energy_from_power);
  EXPECT_TRUE(cost.energy_is_whole);
}

TEST(CostTest, PowerIsIntegratedWhereThereIsNoCounter) {
  const Cost cost = CostOf(Series(kPower, {100, 200, kNone, 50}), {0, 2, 3, 4});
  EXPECT_EQ(Of(cost, Stat::kEnergy), Pair(350, 3));
  EXPECT_TRUE(cost.gpus[0].energy_from_power);
  EXPECT_FALSE(cost.energy_is_whole);
}

TEST(CostTest, ACounterThatFallsLeapsOrStandsIsNotBelieved) {
  EXPECT_EQ(Of(CostOf(Series(kEnergy, {100, 110, 5, 15, 1e12, 1e12 + 10})), Stat::kEnergy),
            Pair(30, 3));
  EXPECT_EQ(Of(CostOf(Series(kEnergy, {100, 100})), Stat::kEnergy), Pair(-1, -1));
  const Gpu held = With({{kEnergy, 100}}, {Job(1, "ada", 50)});
  EXPECT_FALSE(CostOf({held, held}).users.at(0).energy_joules);
  const Gpu still = With({{kEnergy, 100}, {kPower, 40}});
  EXPECT_EQ(Of(CostOf({still, still}), Stat::kEnergy), Pair(40, 1));
}

TEST(CostTest, AnOldCountCoversOnlyItsOwnTime) {
  std::vector<Gpu> samples = Series(kEnergy, {100, 110, 110});
  samples[2].age_ms = 1000;
  EXPECT_EQ(Of(CostOf(samples), Stat::kEnergy), Pair(10, 1));
}

TEST(CostTest, MeansAreWeightedByTime) {
  const Cost cost = CostOf(Series(kUtilization, {99, 0, 100, kNone}), {0, 3, 4, 5});
  EXPECT_EQ(Of(cost, Stat::kMeanUtilization), Pair(25, 4));
  EXPECT_EQ(Of(cost, Stat::kIdleTime), Pair(3, 4));
  EXPECT_EQ(Of(CostOf(Series(kMemoryUsed, {9, 1, 2})), Stat::kPeakMemory), Pair(9, 2));
}

TEST(CostTest, ThrottlingTakesTheReasonThatGrowsNow) {
  std::vector<Gpu> samples = Series(kThrottledTime, {1000, 1000});
  samples[0].sensors = {{kThrottledTime, "thermal", Value::Fresh(1, Source::kNvml)}};
  samples[1].sensors = {{kThrottledTime, "thermal", Value::Fresh(1.25, Source::kNvml)}};
  EXPECT_EQ(Of(CostOf(samples), Stat::kThrottledTime), Pair(0.25, 1));
  samples = {With({}), With({}), With({})};
  samples[1].throttle_reasons = {{"power"}};
  samples[2].throttle_reasons.emplace();
  EXPECT_EQ(Of(CostOf(samples), Stat::kThrottledTime), Pair(1, 2));
}

TEST(CostTest, OnlyNewErrorsCount) {
  const Cost cost = CostOf(Series(kXidErrors, {7, 7, 9, 1}));
  EXPECT_EQ(Of(cost, Stat::kXidErrors), Pair(3, 3));
  EXPECT_EQ(Codes(cost), (std::vector<std::string>{"xid", "xid"}));
}

TEST(CostTest, GapsAreLeftOutWhateverTheInterval) {
  const auto seconds = [](const std::vector<int64_t>& times, bool continuous = false) {
    return CostOf(std::vector(times.size(), With({})), times, {.continuous = continuous}).seconds;
  };
  EXPECT_EQ(seconds({0, 1, 2, 500, 501}), 3);
  EXPECT_EQ(seconds({0, 500, 501, 502}), 2);
  EXPECT_EQ(seconds({0, 1, 2, 3, 4, 5, 6, 500, 1000, 1001}), 7);
  EXPECT_EQ(seconds({0, 1, 2, 12, 13}), 13);
  EXPECT_EQ(seconds({0, 600, 1200, 1800, 90'000}), 1800);
  EXPECT_EQ(seconds({0, 1, 2, 500}, /*continuous=*/true), 500);
  const Cost cost = CostOf(Series(kEnergy, {0, 10, 5000, 5010, 5020}), {0, 1, 500, 501, 7});
  EXPECT_EQ(Of(cost, Stat::kEnergy), Pair(20, 2));
  EXPECT_EQ(Codes(cost), (std::vector<std::string>{"gap", "time_back"}));
}

TEST(CostTest, AGpuThatLeavesHasPartialFigures) {
  CostMeter meter({});
  const Gpu gpu = With({{kPower, 10}});
  for (int64_t i = 0; i < 5; ++i) {
    meter.Add({.unix_ms = 1000 * i, .gpus = std::vector(i == 2 ? 0 : 1, gpu)});
  }
  const Cost cost = meter.Finish();
  EXPECT_EQ(Of(cost, Stat::kEnergy), Pair(20, 2));
  EXPECT_EQ(cost.gpus[0].seconds, 4);
  EXPECT_EQ(Codes(cost), (std::vector<std::string>{"missing", "appeared"}));
}

TEST(CostTest, AFlappingProblemDoesNotCrowdOutALaterOne) {
  std::vector<Gpu> samples;
  for (int i = 0; i < 200; ++i) samples.push_back(With({{kLinksDown, i % 2}}));
  samples.push_back(With({{kEccUncorrected, 1}}));
  const Cost cost = CostOf(samples);
  EXPECT_EQ(cost.events.size(), 2 * CostMeter::kMostAlikeEvents + 1);
  EXPECT_EQ(cost.events_left_out, 199 - 2 * CostMeter::kMostAlikeEvents);
  EXPECT_EQ(cost.events.back().code, "ecc_uncorrected");
  EXPECT_EQ(cost.gpus[0].worst_health, Health::State::kFailed);
}

TEST(CostTest, HoldersSplitAGpuAndEachIsJudgedByItsOwnWork) {
  const Gpu shared = With({{kUtilization, 80}, {kPower, 100}},
                          {Job(1, "ada", 80), Job(2, "ada", 0), Job(3, "bob", 0)});
  const Gpu untold =
      With({{kUtilization, 80}}, {Job(1, "ada", std::nullopt), Job(3, "bob", std::nullopt)});
  const Gpu alone = With({{kUtilization, 80}}, {Job(1, "ada", std::nullopt)});
  const Cost cost = CostOf({shared, shared, untold, alone});
  ASSERT_EQ(cost.users.size(), 2);
  const auto times = [](const OwnerCost& owner) {
    return std::vector{owner.held_seconds, owner.used_seconds, owner.wasted_seconds};
  };
  EXPECT_EQ(cost.users[0].user, "ada");
  EXPECT_EQ(times(cost.users[0]), (std::vector{2.0, 1.5, 0.0}));
  EXPECT_EQ(times(cost.users[1]), (std::vector{1.0, 0.0, 0.5}));
  EXPECT_EQ(Of(cost.users[1].energy_joules), Pair(50, 0.5));
  EXPECT_TRUE(cost.jobs.empty());
}

TEST(CostTest, AnAllocationIsHeldWithoutAProcessAndAPartitionIsAPart) {
  Gpu gpu = With({{kUtilization, 0}, {kMemoryTotal, 80}});
  gpu.partitions = {{.id = "1", .memory_total_bytes = 20}};
  gpu.allocations = {{{.workload = {"ml", "notebook"}, .partition = "1"}}};
  const Cost cost = CostOf({gpu, gpu, gpu});
  EXPECT_EQ(cost.jobs.at(0).job, "ml/notebook");
  EXPECT_EQ(cost.jobs[0].held_seconds, 0.5);
  EXPECT_EQ(cost.jobs[0].wasted_seconds, 0.5);
  EXPECT_EQ(cost.users.at(0).user, "");
}

TEST(CostTest, OwnersPastTheLimitStillAddUp) {
  CostMeter meter({});
  constexpr int64_t kUsers = OwnerList::kMostOwners + 5;
  Snapshot snapshot = {.gpus = {With({}, {Job(1, "", 50)})}};
  for (int64_t i = 0; i <= kUsers; ++i) {
    snapshot.unix_ms = 1000 * i;
    snapshot.gpus[0].processes[0].info.user = std::to_string(i);
    meter.Add(snapshot);
  }
  const Cost cost = meter.Finish();
  EXPECT_EQ(cost.users.size(), OwnerList::kMostOwners + 1);
  EXPECT_TRUE(cost.users.back().others);
  EXPECT_EQ(cost.users.back().held_seconds, 5);
  EXPECT_LE(cost.gpus[0].points.size(), GpuPoints::kMostPoints);
}

TEST(CostTest, AProgramGetsOnlyItsOwnProcesses) {
  const auto program = [](const std::vector<Gpu>& samples) {
    const auto is_own = [](int64_t pid) {
      return pid == 0 ? std::nullopt : std::optional(pid < 10);
    };
    return *CostOf(samples, {}, {.is_own = is_own}).gpus.at(0).program;
  };
  const Gpu working = With({}, {Job(1, "a", 30, 100), Job(2, "b", 20, 50), Job(11, "c", 40, 999)});
  ProgramCost cost = program({With({}), working, With({})});
  EXPECT_EQ(cost.processes, 2);
  EXPECT_EQ(Of(cost.figures[Stat::kPeakMemory]), Pair(150, 2));
  EXPECT_EQ(Of(cost.figures[Stat::kMeanUtilization]), Pair(25, 2));
  EXPECT_TRUE(cost.shared && !cost.unattributed);

  cost = program({With({}), With({}, {Job(1, "a", std::nullopt)}), With({})});
  EXPECT_FALSE(cost.figures[Stat::kMeanUtilization]);
  cost = program({With({}), With({}, {Job(0, "a", 50)})});
  EXPECT_TRUE(cost.unattributed && !cost.figures[Stat::kPeakMemory]);
}

TEST(CostTest, UsersJobsAndPointsAddUpToTheSameWhole) {
  BusyNode node(2, /*job_seconds=*/40);
  CostMeter meter({});
  for (int i = 0; i < 1500; ++i) meter.Add(node.Next());
  const Cost cost = meter.Finish();
  const auto sum = [](const std::vector<OwnerCost>& owners, double OwnerCost::* field) {
    double all = 0;
    for (const OwnerCost& owner : owners) all += owner.*field;
    return all;
  };
  double busy_seconds = 0;
  for (const GpuCost& gpu : cost.gpus) {
    busy_seconds += gpu.seconds - gpu.figures[Stat::kIdleTime]->value;
    uint64_t samples = 0;
    for (const Point& point : gpu.points) samples += point.values[0].count;
    EXPECT_EQ(samples, 1500);
  }
  EXPECT_NEAR(sum(cost.users, &OwnerCost::used_seconds), busy_seconds, 1e-6);
  EXPECT_NEAR(sum(cost.jobs, &OwnerCost::held_seconds),
              busy_seconds + sum(cost.users, &OwnerCost::wasted_seconds), 1e-6);
  EXPECT_GT(sum(cost.jobs, &OwnerCost::wasted_seconds), 40);
}

}  // namespace
}  // namespace gpukit
