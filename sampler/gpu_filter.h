#ifndef GPUKIT_SAMPLER_GPU_FILTER_H_
#define GPUKIT_SAMPLER_GPU_FILTER_H_

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "policy/snapshot.h"
#include "sampler/source.h"

namespace gpukit {

// Whether `typed` is the GPU's index, id or UUID.
bool Names(std::string_view typed, const Gpu& gpu);

// Keeps the GPUs that `selectors` name by index, id or UUID, or all if there is no selector.
// If one names no GPU, that is an InvalidArgument which lists those there are; `snapshot` is
// filtered even so.
absl::Status KeepGpus(std::span<const std::string> selectors, Snapshot& snapshot);

// Applies KeepGpus to each snapshot. Only the first may fail for it: later, a GPU has just left.
std::unique_ptr<SnapshotSource> FilterGpus(std::unique_ptr<SnapshotSource> source,
                                           std::vector<std::string> selectors);

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_GPU_FILTER_H_
