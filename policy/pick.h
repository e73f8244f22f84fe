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
};

// The UUIDs of healthy, free GPUs, the least used first; the id stands in for a missing UUID. Too
// few are a NotFound, whose message says why each other GPU is passed over.
absl::StatusOr<std::vector<std::string>> Pick(const Snapshot& snapshot, const PickRequest& request);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_PICK_H_
