// Asks i915 and xe through the card's render node. That wakes a card, so check first.

#ifndef GPUKIT_HAL_LINUX_DRM_QUERY_H_
#define GPUKIT_HAL_LINUX_DRM_QUERY_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/linux/cards.h"
#include "hal/linux/intel_abi.h"
#include "platform/file.h"

namespace gpukit {

struct DedicatedMemory {
  uint64_t total_bytes = 0;            // 0 on an integrated GPU.
  std::optional<uint64_t> used_bytes;  // The kernel may hide it from users without CAP_PERFMON.
};

absl::StatusOr<DedicatedMemory> QueryMemory(const Directory& root, const Card& card);

absl::StatusOr<std::vector<drm_xe_engine>> QueryXeEngines(const Directory& root, const Card& card);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_DRM_QUERY_H_
