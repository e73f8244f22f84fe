#ifndef GPUKIT_HAL_LINUX_AMDGPU_H_
#define GPUKIT_HAL_LINUX_AMDGPU_H_

#include "hal/report.h"
#include "platform/file.h"

namespace gpukit {

// Reads amdgpu's own files in `device`: all but hwmon. If the driver refuses because the card
// sleeps, this stops and sets the report's state.
void ReadAmdgpu(const Directory& device, DeviceReport& report);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_AMDGPU_H_
