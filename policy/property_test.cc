#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "policy/catalog.h"
#include "policy/merger.h"
#include "policy/priority.h"

namespace gpukit {
namespace {

constexpr int kSeeds = 60;
constexpr int kRounds = 4;

// Rounds in which random sources say sane, absurd and missing things about two GPUs.
class RandomRounds {
 public:
  explicit RandomRounds(int seed) : random_(seed) {}

  Round Next() {
    Round round = {.monotonic_ns = ++rounds_ * 1'000'000'000};
    for (const char* id : {"a", "b"}) {
      for (const SourceInfo& source : AllSources()) {
        if (Below(3) == 0) continue;
        DeviceReport report = {.source = source.source,
                               .identity = {.id = id, .name = std::string(source.name)},
                               .clients = std::vector<Client>(),
                               .sum_clients = Below(2) == 0};
        for (const MetricInfo& metric : AllMetrics()) {
          if (Below(3) == 0) continue;
          report.readings.push_back({metric.metric, source.source, Raw(metric.bounds.max)});
        }
        report.readings.push_back({Metric::kUtilization, source.source, Raw(100), "render"});
        for (uint64_t client = Below(4); client > 0; --client) {
          report.clients->push_back({.id = client,
                                     .process = {.pid = static_cast<int64_t>(Below(3))},
                                     .memory_bytes = random_() >> Below(64),
                                     .engines = {{"gfx", Raw(100)}}});
        }
        round.devices.push_back(report);
      }
    }
    return round;
  }

  void Shuffle(Round& round) {
    std::ranges::shuffle(round.devices, random_);
    for (DeviceReport& report : round.devices) std::ranges::shuffle(report.readings, random_);
  }

 private:
  uint64_t Below(uint64_t limit) { return random_() % limit; }

  RawValue Raw(double max) {
    const double odd[] = {0, -1, max * 1.03, max * 90, std::nan(""), HUGE_VAL, 65535, 0x1p64};
    switch (Below(5)) {
      case 0:
        return Missing{"missing " + std::to_string(Below(9))};
      case 1:
        return odd[Below(std::size(odd))];
      case 2:
        return Counter{.count = random_() >> Below(64),
                       .base = rounds_ * Below(3),
                       .bits = static_cast<uint8_t>(Below(2) == 0 ? 32 : 64),
                       .may_step_back = Below(2) == 0};
      default:
        return max * static_cast<double>(1 + Below(1000)) / 1000;
    }
  }

  std::mt19937_64 random_;
  int64_t rounds_ = 0;
};

TEST(PolicyProperty, EveryFreshValueIsWithinItsBounds) {
  int fresh = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    RandomRounds rounds(seed);
    Merger merger;
    for (int i = 0; i < kRounds; ++i) {
      for (const Gpu& gpu : merger.Merge(rounds.Next())) {
        for (const MetricInfo& info : AllMetrics()) {
          if (!gpu[info.metric].fresh()) continue;
          ++fresh;
          const double number = gpu[info.metric].number;
          ASSERT_TRUE(number >= info.bounds.min && number <= info.bounds.max) << info.name;
        }
        for (const Process& process : gpu.processes) {
          ASSERT_LE(process.utilization_percent.value_or(0), 100);
        }
      }
    }
  }
  EXPECT_GT(fresh, 1000);
}

TEST(PolicyProperty, SeededValueNeverHidesAFreshOne) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    // In a first round every counter is seeded, so taking them all out must change no fresh value.
    const Round with_counters = RandomRounds(seed).Next();
    Round without = RandomRounds(seed).Next();
    for (DeviceReport& report : without.devices) {
      for (Reading& reading : report.readings) {
        if (std::holds_alternative<Counter>(reading.value)) reading.value = Missing{"gone"};
      }
    }
    const std::vector<Gpu> expected = Merger().Merge(without);
    const std::vector<Gpu> actual = Merger().Merge(with_counters);
    for (size_t g = 0; g < expected.size(); ++g) {
      for (const MetricInfo& info : AllMetrics()) {
        if (!expected[g][info.metric].fresh()) continue;
        ASSERT_EQ(actual.at(g)[info.metric], expected[g][info.metric]) << info.name;
      }
    }
  }
}

TEST(PolicyProperty, OrderOfReportsDoesNotMatter) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    RandomRounds rounds(seed);
    Merger in_order;
    Merger shuffled;
    for (int i = 0; i < kRounds; ++i) {
      Round round = rounds.Next();
      const std::vector<Gpu> expected = in_order.Merge(round);
      rounds.Shuffle(round);
      ASSERT_TRUE(shuffled.Merge(round) == expected);
    }
  }
}

TEST(Catalog, NamesAndNumbersAreUniqueAndEveryMetricHasARealSource) {
  std::set<std::string> seen;
  for (const MetricInfo& info : AllMetrics()) {
    const std::string pmid = std::to_string(info.pcp_cluster) + "." + std::to_string(info.pcp_item);
    for (const std::string_view name :
         {info.name, info.prometheus_name, info.pcp_name, std::string_view(pmid)}) {
      EXPECT_TRUE(seen.emplace(name).second) << name;
    }
    EXPECT_NE(Priority(info.metric).front(), Source::kDemo) << info.name;
  }
}

}  // namespace
}  // namespace gpukit
