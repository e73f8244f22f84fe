// amdgpu's binary gpu_metrics file. Layouts: kgd_pp_interface.h of Linux 6.12.

#ifndef GPUKIT_HAL_LINUX_GPU_METRICS_H_
#define GPUKIT_HAL_LINUX_GPU_METRICS_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"

namespace gpukit {

// Unset where the version lacks the field or the firmware left it all ones.
struct GpuMetrics {
  std::optional<double> edge_celsius;  // On an APU, the graphics block's.
  std::optional<double> hotspot_celsius;
  std::optional<double> memory_celsius;
  std::optional<double> soc_celsius;
  std::optional<double> gfx_percent;
  std::optional<double> memory_percent;
  std::optional<double> socket_watts;
  std::optional<double> gfx_watts;
  std::optional<double> energy_joules;
  std::optional<double> gfx_mhz;
  std::optional<double> average_gfx_mhz;
  std::optional<double> memory_mhz;
  std::optional<double> average_memory_mhz;
  std::optional<double> fan_rpm;
  std::optional<double> link_lanes;
  std::optional<double> link_gts;
  std::optional<uint64_t> throttle_bits;  // The word that means the same on every chip.
};

// Fails for an unknown version, and for a size that is not the version's. Thread-safe.
absl::StatusOr<GpuMetrics> ParseGpuMetrics(std::string_view bytes);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_GPU_METRICS_H_
