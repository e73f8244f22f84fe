#include "policy/pick.h"

#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"

namespace gpukit {
namespace {

constexpr uint64_t kGiB = 1 << 30;

Gpu Card(double used_gib = 0, double percent = 0) {
  Gpu gpu = {.identity = {.vendor = "nvidia"}};
  gpu[Metric::kMemoryTotal] = Value::Fresh(80.0 * kGiB, Source::kNvml);
  gpu[Metric::kMemoryUsed] = Value::Fresh(used_gib * kGiB, Source::kNvml);
  gpu[Metric::kUtilization] = Value::Fresh(percent, Source::kNvml);
  return gpu;
}

// The GPUs are named a, b and so on. Gives their names, or the message.
std::string Picked(std::vector<Gpu> gpus, const PickRequest& request = {}) {
  for (int i = 0; std::cmp_less(i, gpus.size()); ++i) {
    gpus[i].index = i;
    gpus[i].identity.uuid = std::string(1, static_cast<char>('a' + i));
  }
  const auto names = Pick({.gpus = std::move(gpus)}, request);
  if (!names.ok()) return std::string(names.status().message());
  std::string all;
  for (const std::string& name : *names) all += name;
  return all;
}

std::string WhyNot(Gpu gpu, const PickRequest& request = {}) {
  const std::string message = Picked({std::move(gpu)}, request);
  return message.substr(message.find("GPU 0 ") + 6);
}

TEST(PickTest, TheLeastUsedComeFirst) {
  EXPECT_EQ(Picked({Card(1), Card(40), Card(0, 2), Card()}, {.count = 3}), "dca");
  EXPECT_EQ(Picked({Card(), Card(40)}, {.count = 2}),
            "too few free, healthy GPUs: 1 of 2; GPU 1 has 40960 MiB in use");
  EXPECT_EQ(Picked({}), "too few free, healthy GPUs: 0 of 1; no GPU was found");
  const Snapshot blind = {.backends = {{"nvml", BackendStatus::State::kFailed, "NVML hangs"}}};
  EXPECT_TRUE(Pick(blind, {}).status().message().ends_with("; NVML hangs"));
}

TEST(PickTest, AnySignOfUseCounts) {
  EXPECT_EQ(WhyNot(Card(0, 30)), "is 30% busy");
  Gpu gpu = Card();
  gpu.processes = {{}};
  EXPECT_EQ(WhyNot(gpu), "has 1 process");
  gpu = Card();
  gpu.allocations = {{{.workload = {.job = "7"}}}};
  EXPECT_EQ(WhyNot(gpu), "is allocated to job 7");
}

TEST(PickTest, WhatCannotBeSeenIsNotFree) {
  Gpu gpu = Card();
  gpu.processes_reason = "not root";
  EXPECT_EQ(Picked({gpu}), "a");
  gpu[Metric::kMemoryUsed] = {};
  EXPECT_EQ(WhyNot(gpu), "may be in use: not root");
  EXPECT_EQ(WhyNot(gpu, {.free_bytes = 1}), "does not tell its free memory");
}

TEST(PickTest, BesideASchedulerThatCannotBeReadOnlyAJobsOwnGpusAreFree) {
  Snapshot snapshot = {.gpus = {Card(), Card()},
                       .backends = {{"slurm", BackendStatus::State::kAbsent, "only root can see"}}};
  snapshot.gpus[1].index = 1;
  snapshot.gpus[1].identity.uuid = "own";
  EXPECT_TRUE(
      Pick(snapshot, {}).status().message().ends_with("may be allocated: only root can see"));
  snapshot.gpus[1].allocations = {{{.workload = {.job = "7"}}}};
  EXPECT_EQ(*Pick(snapshot, {.job_gpus = "1,10"}), std::vector<std::string>{"own"});
  EXPECT_FALSE(Pick(snapshot, {.job_gpus = ""}).ok());
}

TEST(PickTest, OnlyHealthyWholeGpusWillDo) {
  Gpu gpu = Card();
  gpu[Metric::kEccUncorrected] = Value::Fresh(2, Source::kNvml);
  EXPECT_EQ(WhyNot(gpu, {.free_bytes = 1}), "is not healthy: uncorrected ECC or RAS errors: 2");
  EXPECT_TRUE(WhyNot({}).starts_with("is not healthy: it has no readings"));
  gpu = Card();
  gpu.partitions = {{.uuid = "MIG-1"}};
  EXPECT_EQ(WhyNot(gpu), "is split into MIG instances");
  EXPECT_EQ(Picked({{.state = DeviceState::kSuspended}}), "a");
}

TEST(PickTest, WithASizeAGpuMayBeShared) {
  EXPECT_EQ(Picked({Card(72, 90), Card(73), Card(20, 99)}, {2, 8 * kGiB}), "ca");
  EXPECT_EQ(WhyNot(Card(73), {1, 8 * kGiB}), "has only 7168 MiB free");
}

TEST(PickTest, VendorsAreNotMixedWithNvidia) {
  Gpu amd = Card();
  amd.identity = {.id = "0000:03:00.0", .vendor = "amd"};
  EXPECT_TRUE(
      Picked({Card(40), amd, amd}).ends_with("; each of GPUs 1, 2 is not of the vendor nvidia"));
  EXPECT_EQ(Picked({Card(), amd}, {.vendor = "AMD"}), "b");
  EXPECT_TRUE(absl::IsInvalidArgument(Pick({.gpus = {amd}}, {.vendor = "nvdia"}).status()));
  EXPECT_EQ(*Pick({.gpus = {amd}}, {}), std::vector<std::string>{"0000:03:00.0"});
}

}  // namespace
}  // namespace gpukit
