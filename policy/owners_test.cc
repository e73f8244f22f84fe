#include "policy/owners.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"

namespace gpukit {
namespace {

Workload Pod(const std::string& name) { return {"ml", name, "main"}; }

Process In(const Workload& workload, std::optional<double> percent,
           std::optional<uint64_t> bytes = 100) {
  return {.info = {.uid = 1000, .cgroup = "/some", .workload = workload},
          .memory_bytes = bytes,
          .utilization_percent = percent};
}

Gpu SharedBy(const std::vector<std::string>& pods, std::optional<double> percent,
             std::vector<Process> processes) {
  Gpu gpu = {.processes = std::move(processes), .allocations = std::vector<Allocation>()};
  if (percent) gpu[Metric::kUtilization] = Value::Fresh(*percent, Source::kNvml);
  for (const std::string& pod : pods) gpu.allocations->push_back({Pod(pod)});
  return gpu;
}

std::optional<bool> FirstIsIdle(const Gpu& gpu) { return IsIdle(gpu, gpu.allocations->front()); }

TEST(OwnersTest, IdsStandInForMissingNames) {
  EXPECT_EQ(UserOf(ProcessInfo{.uid = 0}), "0");
  EXPECT_EQ(UserOf(ProcessInfo{.uid = 0, .user = "root"}), "root");
  EXPECT_EQ(UserOf(ProcessInfo()), "");
  EXPECT_EQ(NameOf(WorkloadOf({.container_id = std::string(64, 'a')})), "aaaaaaaaaaaa");
  EXPECT_EQ(NameOf(WorkloadOf({.pod_id = "uid"})), "uid");
  EXPECT_EQ(NameOf(WorkloadOf({.pod_id = "uid", .workload = Pod("a")})), "ml/a");
  EXPECT_EQ(NameOf({.container = "c", .job = "7"}), "job 7");
}

TEST(OwnersTest, EachWorkloadGetsTheSumOfItsProcesses) {
  const Gpu gpu = {.processes = {In(Pod("b"), 70), In(Pod("a"), 5, std::nullopt), In(Pod("b"), 60),
                                 In(Pod("a"), std::nullopt)}};
  EXPECT_EQ(UsesOf(gpu), (std::vector<Use>{{Pod("a"), "1000", "", 2},
                                           {Pod("b"), "1000", "", 2, 200, std::nullopt, 100}}));
}

TEST(OwnersTest, WorkOnDifferentEnginesDoesNotAddUp) {
  Gpu gpu = {.processes = {In(Pod("a"), 40), In(Pod("a"), 30)}};
  gpu.processes[0].engines = {{"compute", 40}};
  gpu.processes[1].engines = {{"compute", 5}, {"encoder", 30}};
  EXPECT_EQ(UsesOf(gpu).at(0).utilization_percent, 45);
}

TEST(OwnersTest, AHolderIsIdleWhileItsNeighbourWorks) {
  EXPECT_EQ(FirstIsIdle(SharedBy({"a", "b"}, 90, {In(Pod("b"), 90)})), true);
  EXPECT_EQ(FirstIsIdle(SharedBy({"a", "b"}, 90, {In(Pod("a"), 0), In(Pod("b"), 90)})), true);
  EXPECT_EQ(FirstIsIdle(SharedBy({"b", "a"}, 90, {In(Pod("b"), 90)})), false);
}

TEST(OwnersTest, TheWholeGpuDecidesWhereProcessesCannot) {
  EXPECT_EQ(FirstIsIdle(SharedBy({"a", "b"}, 0, {In(Pod("a"), std::nullopt)})), true);
  EXPECT_EQ(FirstIsIdle(SharedBy({"a"}, 50, {In(Pod("a"), std::nullopt)})), false);
  EXPECT_EQ(FirstIsIdle(SharedBy({"a"}, 50, {Process()})), false);
  Gpu transcoding = SharedBy({"a"}, 0, {In(Pod("a"), std::nullopt)});
  transcoding[Metric::kEncoderUtilization] = Value::Fresh(60, Source::kNvml);
  EXPECT_EQ(FirstIsIdle(transcoding), false);
}

TEST(OwnersTest, WhatCannotBeSeenIsNotIdle) {
  EXPECT_EQ(FirstIsIdle(SharedBy({"a"}, std::nullopt, {In(Pod("a"), std::nullopt)})), std::nullopt);
  EXPECT_EQ(FirstIsIdle(SharedBy({"a", "b"}, 50, {Process()})), std::nullopt);
  Gpu gpu = SharedBy({"a", "b"}, 50, {});
  gpu.processes_reason = "not root";
  EXPECT_EQ(FirstIsIdle(gpu), std::nullopt);
  gpu = SharedBy({"a"}, std::nullopt, {});
  gpu.state = DeviceState::kLost;
  EXPECT_EQ(FirstIsIdle(gpu), std::nullopt);
}

}  // namespace
}  // namespace gpukit
