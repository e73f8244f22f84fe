#ifndef GPUKIT_HAL_WINDOWS_FIXED_PROBE_H_
#define GPUKIT_HAL_WINDOWS_FIXED_PROBE_H_

#include <utility>
#include <vector>

#include "hal/backend.h"
#include "hal/report.h"

namespace gpukit::windows {

// For a source that has no live values, so that discovery has learnt all there is.
class FixedProbe : public Probe {
 public:
  explicit FixedProbe(std::vector<DeviceReport> reports) : reports_(std::move(reports)) {}

  std::vector<DeviceReport> Describe() const override {
    std::vector<DeviceReport> reports = reports_;
    for (DeviceReport& report : reports) report.readings.clear();
    return reports;
  }

  std::vector<DeviceReport> Read() override { return reports_; }

 private:
  const std::vector<DeviceReport> reports_;
};

}  // namespace gpukit::windows

#endif  // GPUKIT_HAL_WINDOWS_FIXED_PROBE_H_
