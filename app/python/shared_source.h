#ifndef GPUKIT_APP_PYTHON_SHARED_SOURCE_H_
#define GPUKIT_APP_PYTHON_SHARED_SOURCE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "app/reading/reading.h"
#include "sampler/source.h"

namespace gpukit {

// Like OpenSource, for `root`, `demo` and `gpus`. But all sources of one machine share its drivers
// and counters, which stay open, so that the next call is quick and has rates. Thread-safe, and
// so is the sharing. The child of a fork opens its own.
absl::StatusOr<std::unique_ptr<SnapshotSource>> OpenSharedSource(const ReadOptions& options);

// Each machine is closed once its last source is gone.
void CloseSharedSources();

}  // namespace gpukit

#endif  // GPUKIT_APP_PYTHON_SHARED_SOURCE_H_
