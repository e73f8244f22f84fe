// Prints a snapshot in which everything has a value, as no one GPU's does.

#include "exporters/prometheus/writer.h"
#include "platform/console.h"
#include "policy/catalog.h"
#include "policy/snapshot.h"

int main() {
  using gpukit::Source;
  using gpukit::Value;
  gpukit::Gpu gpu = {
      .index = 2,
      .identity = {.id = "0000:01:00.0", .properties = {{"driver_version", "590.1"}}},
      .engines = {{"compute", Value::Fresh(44.75, Source::kNvml)},
                  {"copy", Value::Seeded(Source::kNvml)}},
      .throttle_reasons = {{"power", "thermal", "thermal"}},
      .partitions = {{"3", "1g.10gb", "MIG-1", 1000, 10}, {.id = "4"}},
      .processes = {{.info = {.pid = 900, .name = "two\nlines"},
                     .memory_bytes = 5,
                     .shared_memory_bytes = 6,
                     .utilization_percent = 7,
                     .engines = {{"compute", 7}},
                     .partition = "3"}},
      .allocations = {{{.workload = {.job = "7"}, .resource = "gres/gpu"}}}};
  for (const gpukit::MetricInfo& info : gpukit::AllMetrics()) {
    gpu[info.metric] = Value::Fresh(798.08, Source::kNvml);
    gpu.sensors.push_back({info.metric, "second", Value::Fresh(2, Source::kHwmon)});
  }
  gpukit::Snapshot snapshot = {.demo = true, .gpus = {gpu}, .backends = {{.name = "nvml"}}};
  snapshot.broker.emplace();
  snapshot.tenants = {
      {.name = "alice",
       .limits = {.memory_bytes = 9, .guaranteed_bytes = 1},
       .quota_refusals = 1,
       .restarts = 1,
       .degraded = 0,
       .memory_by_gpu = {{gpu.identity.id, 5}},
       .jobs = {{.id = 1, .processes = {{.gpu = gpu.identity.id, .memory_bytes = 5}}}}}};
  return gpukit::WriteOutput(gpukit::ToPrometheus(snapshot, {.processes = true})).ok() ? 0 : 1;
}
