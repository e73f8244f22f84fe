// amdgpu's binary gpu_metrics file. Layouts: Linux's kgd_pp_interface.h.

#ifndef GPUKIT_HAL_LINUX_GPU_METRICS_H_
#define GPUKIT_HAL_LINUX_GPU_METRICS_H_

#include <array>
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
  bool apu = false;
  bool instinct = false;  // From version 1.4 on.

  std::optional<double> pcie_replays;
  // Of so many rounds of the firmware, those in which each cause throttled.
  std::optional<double> rounds;
  std::optional<double> prochot_rounds;
  std::optional<double> power_rounds;
  std::optional<double> socket_heat_rounds;
  std::optional<double> regulator_heat_rounds;
  std::optional<double> memory_heat_rounds;

  using Links = std::array<std::optional<uint64_t>, 8>;
  Links xgmi_read_kib;
  Links xgmi_written_kib;
  Links xgmi_status;  // 0 is down.
};

// Fails for an unknown version, and for a size that is not the version's. Thread-safe.
absl::StatusOr<GpuMetrics> ParseGpuMetrics(std::string_view bytes);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_GPU_METRICS_H_
