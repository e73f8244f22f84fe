#include "app/top/governor.h"

#include <algorithm>

#include "gtest/gtest.h"

namespace gpukit::top {
namespace {

TEST(GovernorTest, SlowsDownToWithinOneCoreAndRecovers) {
  Governor governor;
  double slowdown = 1;
  // At an interval of a second, on two cores.
  const auto run = [&](double cpu_seconds_per_round) {
    for (int round = 0; round < 8; ++round) {
      slowdown = governor.Update(std::min(cpu_seconds_per_round, 2 * slowdown), slowdown);
    }
    return slowdown;
  };
  EXPECT_EQ(run(0.5), 1);
  EXPECT_NEAR(run(8), 10, 0.01);
  EXPECT_EQ(run(0.1), 1);
}

}  // namespace
}  // namespace gpukit::top
