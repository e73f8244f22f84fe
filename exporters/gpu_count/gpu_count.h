#ifndef GPUKIT_EXPORTERS_GPU_COUNT_GPU_COUNT_H_
#define GPUKIT_EXPORTERS_GPU_COUNT_GPU_COUNT_H_

#include <cstddef>
#include <optional>

#include "policy/snapshot.h"

namespace gpukit {

// The number of GPUs. Unknown, and not 0, if none was seen and the search for them failed; a
// vendor's library that fails where the system lists no GPU hides none.
inline std::optional<size_t> GpuCount(const Snapshot& snapshot) {
  if (!snapshot.gpus.empty()) return snapshot.gpus.size();
  for (const BackendStatus& backend : snapshot.backends) {
    if (backend.state == BackendStatus::State::kFailed && backend.sole_source_for_vendor.empty()) {
      return std::nullopt;
    }
  }
  return 0;
}

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_GPU_COUNT_GPU_COUNT_H_
