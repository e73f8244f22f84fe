// Makes the broker's tenants match the kubelet's pods. The kubelet's list is the only record of the
// grants, so they outlast a restart of the plugin or the broker.

#ifndef GPUKIT_APP_DEVICE_PLUGIN_TENANTS_H_
#define GPUKIT_APP_DEVICE_PLUGIN_TENANTS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "hal/report.h"
#include "policy/slices.h"

namespace gpukit::device_plugin {

struct TenantOptions {
  std::string control_socket;  // The pods' sockets lie beside it.
  uint64_t slice_bytes = 0;
  std::optional<uint64_t> pinned_bytes;
};

// It touches only tenants whose names are those of pods. A failure of one holds up no other.
absl::Status MatchTenants(const TenantOptions& options, const Slices& sizes,
                          std::span<const Claim> claims);

}  // namespace gpukit::device_plugin

#endif  // GPUKIT_APP_DEVICE_PLUGIN_TENANTS_H_
