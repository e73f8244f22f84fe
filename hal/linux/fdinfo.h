// /proc/PID/fdinfo/FD of a DRM node. Keys: Documentation/gpu/drm-usage-stats.rst.

#ifndef GPUKIT_HAL_LINUX_FDINFO_H_
#define GPUKIT_HAL_LINUX_FDINFO_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "hal/report.h"

namespace gpukit {

struct DrmClient {
  std::string driver;
  std::string pci_address;  // Empty on a GPU without one.
  Client client;            // All but its process.
};

// `now_ns` is when `text` was read. Unknown keys and garbled lines are skipped. Returns nullopt if
// there is no client id, as with drivers that keep no statistics. Thread-safe.
std::optional<DrmClient> ParseFdinfo(std::string_view text, int64_t now_ns);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_FDINFO_H_
