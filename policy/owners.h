// Who uses a GPU: pods, containers, Slurm jobs and users.

#ifndef GPUKIT_POLICY_OWNERS_H_
#define GPUKIT_POLICY_OWNERS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "policy/snapshot.h"

namespace gpukit {

// An idle GPU's utilization is 0, or a fraction where it is worked out from counters.
inline constexpr double kIdleBelowPercent = 1;

// Whether the GPU as a whole rests. Video engines do not count towards NVIDIA's utilization.
std::optional<bool> Rests(const Gpu& gpu);

// The user's name, or the uid where there is none. Empty if both are unknown.
std::string UserOf(const ProcessInfo& process);
std::string UserOf(const Allocation& allocation);

// The process's workload, with the pod's uid or the container's short id for a missing name.
Workload WorkloadOf(const ProcessInfo& process);

// For people: "job 4242", "NAMESPACE/POD" or the container's name. Empty for no workload.
std::string NameOf(const Workload& workload);

// What one workload and user take of a GPU, or of one of its partitions.
struct Use {
  Workload workload;
  std::string user;  // As UserOf gives it.
  std::string partition;
  size_t processes = 0;
  // A sum is unset unless each of the processes has the figure.
  std::optional<uint64_t> memory_bytes;
  std::optional<uint64_t> shared_memory_bytes;
  std::optional<double> utilization_percent;  // Of the engine that they keep busiest.

  bool operator==(const Use&) const = default;
};

// The GPU's processes, added up, in the order of workload, user and partition.
std::vector<Use> UsesOf(const Gpu& gpu);

// Whether the holder of `allocation`, one of the GPU's, leaves it unused. Unset if that is unknown.
std::optional<bool> IsIdle(const Gpu& gpu, const Allocation& allocation);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_OWNERS_H_
