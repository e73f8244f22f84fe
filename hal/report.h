// What a hardware source said, unjudged. Plain values, in the units of the catalog.

#ifndef GPUKIT_HAL_REPORT_H_
#define GPUKIT_HAL_REPORT_H_

#include <chrono>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hal/metric.h"

namespace gpukit {

// The source has no value, and knows why. A source that has no such sensor just reports nothing.
struct Missing {
  std::string reason;
};

// A running total whose rate is the value: offset + scale * (change of count) / (change of base).
struct Counter {
  uint64_t count = 0;
  uint64_t base = 0;  // A time stamp or a total of cycles, taken together with `count`.
  double scale = 1;
  double offset = 0;
  uint8_t bits = 64;  // A narrower `count` wraps round.
  // `count` may dip and catch up again (DRM fdinfo). Otherwise a fall is a reset.
  bool may_step_back = false;
  // A `count` that stands still has not been updated yet, and does not mean a rate of zero.
  bool must_advance = false;
};

using RawValue = std::variant<Missing, double, Counter>;

struct Reading {
  Metric metric = Metric::kUtilization;
  Source source = Source::kSysfs;
  RawValue value;
  // Empty for the GPU's own value. Otherwise this is a detail, such as one engine or one more
  // clock domain. A source that reports engines (kUtilization) but no value of the GPU's own gets
  // its busiest engine as that value.
  std::string channel;
};

// What a scheduler or a container runtime calls a piece of work. Raw bytes, empty if unknown.
struct Workload {
  std::string pod_namespace;
  std::string pod;
  std::string container;
  std::string job;  // Slurm's job id.

  bool operator==(const Workload&) const = default;
  auto operator<=>(const Workload&) const = default;
};

// Strings are raw bytes, empty if unknown.
struct ProcessInfo {
  int64_t pid = 0;
  std::string name;
  std::string command;
  std::optional<uint32_t> uid;
  std::string user;
  std::string cgroup;
  std::string container_id;
  std::string pod_id;
  Workload workload;

  bool operator==(const ProcessInfo&) const = default;
};

// One connection to a GPU. A process may have several, and they add up.
struct Client {
  struct Engine {
    std::string name;
    RawValue busy_percent;
  };

  uint64_t id = 0;  // Unique within the GPU and the source, for as long as the client lives.
  ProcessInfo process;
  std::optional<uint64_t> memory_bytes;
  std::optional<uint64_t> shared_memory_bytes;
  std::vector<Engine> engines;
  std::string partition;  // The id of the partition that it runs in, if any.
};

// A slice of a GPU: a MIG instance, or a compute partition.
struct Partition {
  std::string id;
  std::string name;
  std::string uuid;
  std::optional<uint64_t> memory_total_bytes;
  std::optional<uint64_t> memory_used_bytes;
  // MIG's id of the GPU instance. Partitions with the same one share their memory.
  std::optional<uint32_t> gpu_instance;

  bool operator==(const Partition&) const = default;
};

// A scheduler's grant of a GPU, or of a part of it, whether or not the holder uses it.
struct Allocation {
  Workload workload;
  std::optional<uint32_t> uid;  // Of a job.
  std::string user;
  std::string resource;   // The scheduler's name for it, such as "nvidia.com/gpu" or "gres/gpu".
  uint32_t units = 1;     // Of the resource, on this GPU.
  std::string partition;  // The id of the partition, if only that is granted.

  bool operator==(const Allocation&) const = default;
};

// An allocation as a scheduler reports it.
struct Claim {
  // The GPU's id or UUID, a partition's UUID, or the number that nvidia-smi gives the GPU.
  // Empty if the scheduler does not tell which GPU it is.
  std::string device;
  Allocation allocation;
  std::optional<uint32_t> gpu_instance;  // Where that is how the scheduler names a partition.
};

// Strings are empty if this source does not know them.
struct Identity {
  // The PCI address, as "0000:03:00.0", where there is one; otherwise any stable name.
  std::string id;
  std::string uuid;
  std::string vendor;  // In lower case: "amd", "intel", "nvidia", "apple" and so on.
  std::string name;
  std::string driver;
  // All of the GPU's memory is the machine's, so the shared memory metrics are its memory.
  bool unified_memory = false;
  // Further facts by snake_case key, such as "pci_id" and "driver_version".
  std::map<std::string, std::string> properties;

  bool operator==(const Identity&) const = default;
};

// Where sources disagree, the one that stands last here holds.
enum class DeviceState : uint8_t { kActive, kLost, kSuspended };

struct DeviceReport {
  Source source = Source::kSysfs;  // Of the identity and the clients.
  Identity identity;
  // Set if the GPU has a PCI address that this source could not learn: its place among the
  // source's GPUs. See policy/match.h.
  std::optional<int> ordinal;
  // Adds to a GPU that another report lists, and is dropped if there is none.
  bool supplement = false;
  DeviceState state = DeviceState::kActive;
  // Why values are missing that no reading explains, such as "bound to vfio-pci".
  std::string reason;
  std::vector<Reading> readings;
  std::optional<std::vector<Client>> clients;  // Unset if the source cannot tell.
  std::string clients_reason;                  // Why `clients` is unset or incomplete.
  // The clients' engines, added up, are readings of the GPU's engines.
  bool sum_clients = false;
  std::vector<Partition> partitions;
  // In snake_case. Unset if unknown, empty if the GPU is not throttled.
  std::optional<std::vector<std::string>> throttle_reasons;
  // All that a scheduler has granted on this machine. Such a report has no identity.
  std::optional<std::vector<Claim>> claims;

  // Not 0 if the readings are from before this round.
  std::chrono::nanoseconds age{0};
};

// How one back end fared in one round.
struct BackendStatus {
  enum class State : uint8_t { kOk, kAbsent, kFailed };

  std::string name;
  State state = State::kOk;
  std::string message;
  // If not empty, `message` is also why this vendor's GPUs lack values.
  std::string sole_source_for_vendor;

  bool operator==(const BackendStatus&) const = default;
};

// All that the back ends said at one time.
struct Round {
  int64_t monotonic_ns = 0;
  std::vector<DeviceReport> devices;
  std::vector<BackendStatus> backends;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_REPORT_H_
