#ifndef GPUKIT_HAL_LINUX_AMDGPU_H_
#define GPUKIT_HAL_LINUX_AMDGPU_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "hal/linux/gpu_metrics.h"
#include "hal/linux/kept_files.h"
#include "hal/report.h"

namespace gpukit {

// Reads amdgpu's own files of one card: all but hwmon. Not thread-safe.
class Amdgpu {
 public:
  explicit Amdgpu(uint16_t device_id) : device_id_(device_id) {}

  // If the driver refuses, because the card sleeps or is being reset, this stops and sets the
  // report's state. It marks the identity of an APU.
  void Read(KeptFiles& device, DeviceReport& report, Identity& identity);

 private:
  void ReadGpuMetrics(KeptFiles& device, DeviceReport& report, Identity& identity);
  void ReadThrottling(const GpuMetrics& table, DeviceReport& report);

  const uint16_t device_id_;
  bool described_ = false;
  std::optional<GpuMetrics> earlier_;
  int64_t earlier_ns_ = 0;
  std::map<std::string, double> throttled_seconds_;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_AMDGPU_H_
