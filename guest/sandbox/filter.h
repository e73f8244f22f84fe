#ifndef GPUKIT_GUEST_SANDBOX_FILTER_H_
#define GPUKIT_GUEST_SANDBOX_FILTER_H_

#include "absl/status/statusor.h"
#include "platform/file.h"

namespace gpukit::sandbox {

// Puts this process and its descendants under the seccomp filter, and returns the descriptor on
// which the trapped calls arrive.
absl::StatusOr<Descriptor> InstallFilter();

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_FILTER_H_
