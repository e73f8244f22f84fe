#include "policy/shares.h"

#include <algorithm>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace gpukit {
namespace {

using std::chrono::microseconds;
using namespace std::chrono_literals;

class SharesProperty : public testing::TestWithParam<int> {
 protected:
  uint32_t Pick(uint32_t least, uint32_t most) { return least + (random_() % (most - least + 1)); }
  std::optional<uint32_t> Perhaps(uint32_t most) {
    return Pick(0, 2) == 0 ? std::nullopt : std::optional(Pick(1, most));
  }

  std::mt19937 random_{static_cast<uint32_t>(GetParam())};
};

TEST_P(SharesProperty, TurnsOnOneGpuAreInTheRatioOfTheShares) {
  for (int round = 0; round < 200; ++round) {
    std::vector<Contender> tenants(Pick(1, 9));
    for (Contender& tenant : tenants) {
      tenant = {{Perhaps(kMostShare), Perhaps(100)}, {Pick(0, 7), Pick(0, 7)}};
    }
    const std::vector<Schedule> schedules = PlanSchedules(tenants);
    for (size_t a = 0; a < tenants.size(); ++a) {
      if (tenants[a].limits.share) ASSERT_TRUE(schedules[a].turn);
      for (size_t b = 0; b < a; ++b) {
        if (std::ranges::find_first_of(tenants[a].gpus, tenants[b].gpus) == tenants[a].gpus.end()) {
          continue;
        }
        ASSERT_EQ(schedules[a].turn.has_value(), schedules[b].turn.has_value());
        if (!schedules[a].turn) continue;
        const double share = tenants[a].limits.share.value_or(kDefaultShare);
        EXPECT_NEAR(1.0 * *schedules[a].turn / (*schedules[a].turn + *schedules[b].turn),
                    share / (share + tenants[b].limits.share.value_or(kDefaultShare)), 0.003);
        EXPECT_LE(*schedules[a].turn, 160ms);
      }
    }
  }
}

TEST_P(SharesProperty, NoNumberOfJobsOrGroupsWinsOrLosesTime) {
  for (int round = 0; round < 500; ++round) {
    const microseconds turn(Pick(160, 160'000));
    std::vector<JobGroups> jobs(Pick(1, 6));
    uint32_t groups = 0;
    for (JobGroups& job : jobs) groups += (job = {Perhaps(kMostShare), Pick(1, 12)}).count;
    const std::vector<microseconds> slices = DivideTurn(turn, jobs);
    microseconds sum{0};
    for (size_t i = 0; i < jobs.size(); ++i) sum += slices.at(i) * jobs[i].count;
    EXPECT_NEAR(sum.count(), turn.count(), groups);
    for (const microseconds slice : slices) EXPECT_GE(slice, 1us);
    for (const microseconds slice : DivideTurn(std::nullopt, jobs)) EXPECT_LE(slice, kUsualSlice);
  }
}

TEST_P(SharesProperty, AGateKeepsItsCeilingThoughTimersAreLateAndKernelsOverrun) {
  for (int round = 0; round < 20; ++round) {
    const uint32_t percent = Pick(5, 90);
    const microseconds start(Pick(0, 1 << 30));
    microseconds now = start, open_time{0};
    Gate gate(percent, microseconds(Pick(0, 99'999)), now);
    while (now < start + 300s) {
      const bool open = gate.may_open();
      microseconds step = gate.wait() + microseconds(Pick(0, 2000));
      if (open && Pick(0, 50) == 0) step += microseconds(Pick(0, 190'000));
      ASSERT_GT(gate.wait(), 0us);
      now += step;
      if (open) open_time += step;
      gate.Advance(now, open);
    }
    EXPECT_NEAR(100.0 * open_time / (now - start), percent, 0.3);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, SharesProperty, testing::Range(1, 6));

TEST(SharesTest, WhereNobodySetsAnythingSchedulingIsTheDrivers) {
  const std::vector<Contender> tenants = {{{70}, {0}}, {{}, {1}}, {{{}, 100}, {1}}};
  EXPECT_EQ(PlanSchedules(tenants), (std::vector<Schedule>{{5ms}, {}, {}}));
  EXPECT_TRUE(DivideTurn(std::nullopt, std::vector<JobGroups>(2)).empty());
}

TEST(SharesTest, WindowsOnOneGpuDoNotOverlap) {
  const std::vector<Contender> tenants = {
      {{{}, 40}, {0}}, {{{}, 30}, {1}}, {{{}, 25}, {0, 1}}, {{{}, 35}, {1}}};
  std::vector<microseconds> phases;
  for (const Schedule& schedule : PlanSchedules(tenants)) phases.push_back(schedule.phase);
  EXPECT_EQ(phases, (std::vector<microseconds>{0ms, 0ms, 40ms, 65ms}));
}

TEST(SharesTest, WindowsThatCannotBePlannedDoNotCoincideForGood) {
  const microseconds start = 1h;
  Gate first(40, 0ms, start, PeriodAlone(start)), second(40, 0ms, start, PeriodAlone(start + 3us));
  int both = 0;
  for (microseconds now = start; now < start + 100s; now += 1ms) {
    for (Gate* gate : {&first, &second}) gate->Advance(now, gate->may_open());
    both += first.may_open() && second.may_open() ? 1 : 0;
  }
  EXPECT_NEAR(both, 16'000, 1000);
}

TEST(SharesTest, AGateThatWasLeftAloneNeitherSavesUpNorOwesForLong) {
  Gate gate(40, 0ms, 0ms);
  gate.Advance(1h, false);
  gate.Advance(1h + 80ms, true);
  EXPECT_FALSE(gate.may_open());
  gate.Advance(2h, true);
  gate.Advance(2h + 6s, false);
  EXPECT_TRUE(gate.may_open());
}

TEST(SharesTest, APercentageIsWhole) {
  for (const char* text : {"40%", "40", " 40 % "}) EXPECT_EQ(ParsePercent(text), 40);
  for (const char* text : {"", "%", "0%", "0.4", "101%", "-1", "40%%"}) {
    EXPECT_EQ(ParsePercent(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace gpukit
