// Chooses GPUs for a job. docs/guide/measure.md lists the rules.

#ifndef GPUKIT_POLICY_PICK_H_
#define GPUKIT_POLICY_PICK_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "policy/snapshot.h"

namespace gpukit {

struct PickRequest {
  size_t count = 1;
  // If set, any GPU with this much free memory will do, whoever else uses it.
  std::optional<uint64_t> free_bytes;
  // If empty, NVIDIA where there is such a GPU, since no program takes a list of several vendors'.
  std::string vendor;
  // In a Slurm job, the numbers of its GPUs, as "0,2". No other is picked.
  std::optional<std::string> job_gpus;
};

// The UUIDs of healthy, free GPUs, those with the most free memory first; the id stands in for a
// missing UUID. Too few are a NotFound, whose message says why each other GPU is passed over.
absl::StatusOr<std::vector<std::string>> Pick(const Snapshot& snapshot, const PickRequest& request);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_PICK_H_
