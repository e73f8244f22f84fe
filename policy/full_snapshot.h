#ifndef GPUKIT_POLICY_FULL_SNAPSHOT_H_
#define GPUKIT_POLICY_FULL_SNAPSHOT_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "policy/snapshot.h"

namespace gpukit {

// For round trips: every field is set, each to a value of its own, and each optional one is also
// there as zero and as unknown. All text ends in `tail`.
inline Snapshot FullSnapshot(const std::string& tail) {
  const auto text = [&](const char* start) { return start + tail; };
  const Workload workload = {text("namespace"), text("pod name"), text("main"), text("42")};
  Gpu full = {
      .index = 2,
      .identity = {text("id"),
                   text("uuid"),
                   text("vendor"),
                   text("name"),
                   text("driver"),
                   true,
                   {{text("key"), text("property")}}},
      .state = DeviceState::kSuspended,
      .engines = {{text("gfx"), Value::Fresh(12.5, Source::kFdinfo)},
                  {text("video"), Value::Seeded(Source::kPerfPmu)}},
      .sensors = {{Metric::kFanRpm, text("fan2"), Value::Fresh(0, Source::kHwmon)}},
      .throttle_reasons = std::vector{text("power")},
      .partitions = {{text("mig"), text("1g"), text("MIG-1"), UINT64_MAX, 0, 0}, {"bare"}},
      .processes = {{.info = {7, text("name"), text("command"), 0, text("user"), text("cgroup"),
                              text("container"), text("pod"), workload},
                     .source = Source::kNvml,
                     .memory_bytes = UINT64_MAX,
                     .shared_memory_bytes = 0,
                     .utilization_percent = 0,
                     .engines = {{text("gfx"), 44.75}},
                     .partition = text("mig")},
                    {.info = {.pid = INT64_MAX}, .seeded = true}},
      .processes_reason = text("not root"),
      .allocations = {{{workload, 0, text("holder"), text("resource"), 3, text("mig")}, {}}}};
  for (size_t i = 0; i < kMetricCount; ++i) {
    full.metrics[i] =
        Value::Fresh(static_cast<double>(i) - 1.25, static_cast<Source>(i % kSourceCount));
  }
  Gpu sparse = {.index = 5, .state = DeviceState::kLost};
  sparse[Metric::kPower] = Value::Seeded(Source::kLevelZero);
  sparse[Metric::kFanRpm] = Value::Unavailable(text("no sensor"));
  const Gpu unthrottled = {.index = 6,
                           .throttle_reasons = std::vector<std::string>(),
                           .allocations = std::vector<Allocation>()};
  using State = BackendStatus::State;
  return {1'798'185'600'123,
          text("host"),
          true,
          {full, sparse, unthrottled},
          {{text("nvml"), State::kAbsent, text("no library"), text("nvidia")},
           {"linux", State::kOk},
           {"level_zero", State::kFailed}}};
}

}  // namespace gpukit

#endif  // GPUKIT_POLICY_FULL_SNAPSHOT_H_
