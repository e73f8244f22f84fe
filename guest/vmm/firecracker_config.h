// What Firecracker is told, so that its guest has a window.

#ifndef GPUKIT_GUEST_VMM_FIRECRACKER_CONFIG_H_
#define GPUKIT_GUEST_VMM_FIRECRACKER_CONFIG_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace gpukit::vmm {

// The pmem device's `path_on_host`. No such file exists: the launcher answers the open itself.
inline constexpr std::string_view kWindowPath = "gpukit-window";

inline constexpr std::string_view kTooOld =
    "Firecracker did not take the window, for which it must be 1.14 or later";
inline constexpr std::string_view kNoVsock =
    "the VM has no vsock device, over which its guest would call the broker";
inline constexpr std::string_view kNoHotplug =
    "memory hotplug cannot be used, since the GPU could not reach that memory";

// A configuration file, with the window as its last pmem device.
absl::StatusOr<std::string> WithWindow(std::string_view config);

// The API's request that adds the same device.
std::string WindowRequest();

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_FIRECRACKER_CONFIG_H_
