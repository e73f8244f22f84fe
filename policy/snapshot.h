// What gpukit knows at one time, after the policy has judged it. All that an exporter sees.
// Strings that came from outside are raw bytes: an exporter makes them safe for its format.

#ifndef GPUKIT_POLICY_SNAPSHOT_H_
#define GPUKIT_POLICY_SNAPSHOT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hal/metric.h"     // IWYU pragma: export
#include "hal/report.h"     // IWYU pragma: export
#include "policy/tenant.h"  // IWYU pragma: export

namespace gpukit {

// A later one is better.
enum class Freshness : uint8_t { kUnavailable, kSeeded, kFresh };

struct Value {
  Freshness state = Freshness::kUnavailable;
  double number = 0;               // Means something only if fresh.
  Source source = Source::kSysfs;  // Means nothing if unavailable.
  std::string reason;              // Only if unavailable.

  static Value Fresh(double number, Source source) { return {Freshness::kFresh, number, source}; }
  static Value Seeded(Source source) { return {.state = Freshness::kSeeded, .source = source}; }
  static Value Unavailable(std::string_view why) { return {.reason = std::string(why)}; }

  bool fresh() const { return state == Freshness::kFresh; }
  bool operator==(const Value&) const = default;
};

// A detail of `metric` along its dimension: a second fan, one link, one partition.
struct Sensor {
  Metric metric = Metric::kTemperature;
  std::string name;
  Value value;

  bool operator==(const Sensor&) const = default;
};

struct Process {
  ProcessInfo info;
  Source source = Source::kFdinfo;
  std::optional<uint64_t> memory_bytes;  // Dedicated memory.
  std::optional<uint64_t> shared_memory_bytes;
  std::optional<double> utilization_percent;  // Of its busiest engine.
  bool seeded = false;                        // No utilization yet; the next sample may bring it.
  std::map<std::string, double> engines;      // In percent; only fresh ones.
  std::string partition;

  bool operator==(const Process&) const = default;
};

struct Gpu {
  int index = 0;  // Stays the same while gpukit runs, whichever GPUs come and go.
  Identity identity;
  DeviceState state = DeviceState::kActive;
  std::array<Value, kMetricCount> metrics;
  std::map<std::string, Value> engines;  // In percent.
  std::vector<Sensor> sensors;
  std::optional<std::vector<std::string>> throttle_reasons;  // Unset if unknown.
  std::vector<Partition> partitions;
  std::vector<Process> processes;  // By pid.
  std::string processes_reason;    // Why that list may be incomplete; empty if it is whole.

  int64_t age_ms = 0;  // Not 0 if values are older than the snapshot, as a slow driver's are.
  std::optional<std::vector<Allocation>> allocations;  // Unset if no scheduler has answered.

  const Value& operator[](Metric metric) const { return metrics[static_cast<size_t>(metric)]; }
  Value& operator[](Metric metric) { return metrics[static_cast<size_t>(metric)]; }
  bool operator==(const Gpu&) const = default;
};

struct Snapshot {
  int64_t unix_ms = 0;
  std::string host;
  bool demo = false;      // The GPUs are made up, and every exporter must say so.
  std::vector<Gpu> gpus;  // By index.
  std::vector<BackendStatus> backends;
  std::vector<Tenant> tenants;  // Of a broker, if one was asked.
  std::optional<BrokerState> broker;
  bool replay = false;  // Another machine has served it from a recording.

  bool operator==(const Snapshot&) const = default;
};

// Whether a second sample would bring rates.
bool HasSeededValues(const Gpu& gpu);

// The memory that programs can fill, which for an APU includes its share of the machine's.
struct UsableMemory {
  std::optional<double> used;
  std::optional<double> total;
  bool shared = false;
};
UsableMemory UsableMemoryOf(const Gpu& gpu);

// gpu[metric], but where a GPU has only unified memory, that stands in for its own.
Value OwnOrUnified(const Gpu& gpu, Metric metric);

// The public spellings.
std::string_view Name(Freshness freshness);
std::string_view Name(DeviceState state);
std::string_view Name(BackendStatus::State state);

// The number of GPUs. Unknown, and not 0, if none was seen and the search for them failed; a
// vendor's library that fails where the system lists no GPU hides none.
std::optional<size_t> GpuCount(const Snapshot& snapshot);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_SNAPSHOT_H_
