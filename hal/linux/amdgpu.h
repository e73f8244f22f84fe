#ifndef GPUKIT_HAL_LINUX_AMDGPU_H_
#define GPUKIT_HAL_LINUX_AMDGPU_H_

#include "hal/linux/kept_files.h"
#include "hal/report.h"

namespace gpukit {

// Reads amdgpu's own files in `device`: all but hwmon. If the driver refuses because the card
// sleeps, this stops and sets the report's state.
void ReadAmdgpu(KeptFiles& device, DeviceReport& report);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_AMDGPU_H_
