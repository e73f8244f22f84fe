#include "hal/linux/process_rota.h"

#include <numeric>
#include <set>

#include "gtest/gtest.h"

namespace gpukit {
namespace {

using Result = ProcessRota::Result;

struct Machine {
  explicit Machine(size_t count) : pids(count) { std::iota(pids.begin(), pids.end(), 1); }

  // Returns the processes that were searched. Only 7 has a GPU.
  std::set<int64_t> Sample(int64_t after_ms) {
    std::set<int64_t> searched;
    for (ProcessRota::Process& process : rota.Plan(pids, now_ns += after_ms * 1'000'000)) {
      if (process.result != Result::kDue) continue;
      searched.insert(process.pid);
      process.result = process.pid == 7 ? Result::kFound : Result::kNone;
    }
    return searched;
  }

  std::vector<int64_t> pids;
  ProcessRota rota;
  int64_t now_ns = 0;
};

TEST(ProcessRota, SearchesAllOfASmallMachineEveryTime) {
  Machine machine(500);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(machine.Sample(1).size(), 500U);
}

TEST(ProcessRota, SearchesEveryProcessWithinFourSeconds) {
  Machine machine(5000);
  EXPECT_EQ(machine.Sample(0).size(), 5000U);
  std::set<int64_t> searched;
  for (int64_t second = 1; second <= 4; ++second) {
    machine.pids.push_back(9000 + second);
    std::set<int64_t> now = machine.Sample(1000);
    EXPECT_LT(now.size(), 1300U);
    EXPECT_TRUE(now.contains(7) && now.contains(9000 + second));
    searched.merge(now);
  }
  EXPECT_EQ(searched.size(), 5004U);
  EXPECT_EQ(machine.Sample(15'000).size(), 5004U);
}

}  // namespace
}  // namespace gpukit
