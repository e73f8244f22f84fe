#ifndef GPUKIT_GUEST_SANDBOX_FILTER_H_
#define GPUKIT_GUEST_SANDBOX_FILTER_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "platform/file.h"

namespace gpukit::sandbox {

enum class GuestKind : uint8_t { kSandbox, kContainer };

// Puts this process and its descendants under the seccomp filter, and returns the descriptor on
// which the trapped calls arrive.
absl::StatusOr<Descriptor> InstallFilter(GuestKind kind);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_FILTER_H_
