#include "exporters/pcp/metrics.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "exporters/pcp/instances.h"
#include "gtest/gtest.h"
#include "policy/snapshot.h"

namespace gpukit::pcp {
namespace {

const AgentMetric& Named(std::string_view name) {
  return *std::ranges::find(AgentMetrics(), name, &AgentMetric::name);
}

Answer Read(std::string_view name, const Snapshot& snapshot) {
  const AgentMetric& metric = Named(name);
  const Instances instances = ListInstances(metric.indom, snapshot);
  EXPECT_EQ(instances.size(), 1);
  return instances.empty() ? Answer("no instance") : metric.read(instances.begin()->second);
}

Snapshot AppleSilicon() {
  Gpu gpu = {.identity = {.vendor = "apple", .name = "Apple M1", .unified_memory = true}};
  gpu[Metric::kUtilization] = Value::Fresh(62, Source::kIoKit);
  gpu[Metric::kSharedMemoryUsed] = Value::Fresh(649658368, Source::kIoKit);
  gpu[Metric::kSharedMemoryTotal] = Value::Fresh(8589934592, Source::kIoKit);
  return {.gpus = {gpu}};
}

TEST(PcpMetricsTest, UnifiedMemoryGivesUsedAndFree) {
  const Snapshot snapshot = AppleSilicon();
  EXPECT_EQ(Read("hinv.ngpu", snapshot), Answer(1.0));
  EXPECT_EQ(Read("gpu.util", snapshot), Answer(62.0));
  EXPECT_EQ(Read("gpu.memory.used", snapshot), Answer(649658368.0));
  EXPECT_EQ(Read("gpu.memory.free", snapshot), Answer(7940276224.0));
  EXPECT_EQ(Read("hinv.gpu.vram", snapshot), Answer(8589934592.0));
}

TEST(PcpMetricsTest, SharedMemoryOfOtherGpusIsNotTheirMemory) {
  Snapshot snapshot = AppleSilicon();
  snapshot.gpus[0].identity.unified_memory = false;
  EXPECT_EQ(Read("gpu.memory.used", snapshot), Answer(Lack::kNoValue));
  EXPECT_EQ(Read("gpu.memory.free", snapshot), Answer(Lack::kNoValue));
}

TEST(PcpMetricsTest, FreeUnifiedMemoryNeedsBothFigures) {
  for (const Metric missing : {Metric::kSharedMemoryUsed, Metric::kSharedMemoryTotal}) {
    Snapshot snapshot = AppleSilicon();
    snapshot.gpus[0][missing] = Value::Unavailable("no key");
    EXPECT_EQ(Read("gpu.memory.free", snapshot), Answer(Lack::kNoValue));
  }
}

TEST(PcpMetricsTest, SeededValueAsksToTryAgain) {
  Snapshot snapshot = AppleSilicon();
  snapshot.gpus[0][Metric::kPower] = Value::Seeded(Source::kHwmon);
  snapshot.gpus[0].processes.push_back({.seeded = true});
  EXPECT_EQ(Read("gpu.power.draw", snapshot), Answer(Lack::kNotYet));
  EXPECT_EQ(Read("proc.util", snapshot), Answer(Lack::kNotYet));
}

TEST(PcpMetricsTest, FailedSearchIsNotZeroGpus) {
  Snapshot snapshot = {.backends = {{.name = "iokit"}}};
  EXPECT_EQ(Read("hinv.ngpu", snapshot), Answer(0.0));
  snapshot.backends[0].state = BackendStatus::State::kFailed;
  EXPECT_EQ(Read("hinv.ngpu", snapshot), Answer(Lack::kNotYet));
  snapshot.gpus.emplace_back();
  EXPECT_EQ(Read("gpu.util", snapshot), Answer(Lack::kNotYet));
}

TEST(PcpMetricsTest, PartitionsAndThrottlingAreExported) {
  Snapshot snapshot = AppleSilicon();
  EXPECT_EQ(Read("gpu.throttle.active", snapshot), Answer(Lack::kNoValue));
  snapshot.gpus[0].throttle_reasons = {"power", "thermal"};
  snapshot.gpus[0].partitions = {{"3", "1g.10gb", "MIG-1", 1000, 10}};
  EXPECT_EQ(Read("gpu.throttle.active", snapshot), Answer(1.0));
  EXPECT_EQ(Read("gpu.throttle.reasons", snapshot), Answer("power,thermal"));
  EXPECT_EQ(Read("partition.name", snapshot), Answer("1g.10gb"));
  EXPECT_EQ(Read("partition.uuid", snapshot), Answer("MIG-1"));
  EXPECT_EQ(Read("partition.memory.total", snapshot), Answer(1000.0));
  EXPECT_EQ(Read("partition.memory.used", snapshot), Answer(10.0));
}

TEST(PcpMetricsTest, InstanceNamesAreSingleDistinctWords) {
  Snapshot snapshot = AppleSilicon();
  for (const char* engine : {"video decode", "video encode", "video_encode", "a\nb"}) {
    snapshot.gpus[0].engines[engine] = Value::Fresh(1, Source::kFdinfo);
  }
  std::multiset<std::string> names;
  for (const auto& [number, instance] : ListInstances(Indom::kEngine, snapshot)) {
    names.insert(instance.name);
  }
  EXPECT_EQ(names, std::multiset<std::string>(
                       {"gpu0::video_decode", "gpu0::video_encode", "gpu0::a\\x0ab"}));
}

TEST(PcpMetricsTest, NoNameOrNumberIsUsedTwice) {
  std::set<std::string> names;
  std::set<std::pair<unsigned, unsigned>> numbers;
  for (const AgentMetric& metric : AgentMetrics()) {
    EXPECT_TRUE(names.insert(metric.name).second) << metric.name;
    EXPECT_TRUE(numbers.emplace(metric.cluster, metric.item).second) << metric.name;
  }
}

}  // namespace
}  // namespace gpukit::pcp
