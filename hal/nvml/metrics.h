#ifndef GPUKIT_HAL_NVML_METRICS_H_
#define GPUKIT_HAL_NVML_METRICS_H_

#include "hal/nvml/abi.h"
#include "hal/nvml/api.h"
#include "hal/report.h"

namespace gpukit::nvml {

// Adds a GPU's readings and throttle reasons to `report`, and marks it if the GPU turns out to be
// lost or to have no memory of its own. `mig` says whether the GPU is split into instances.
void ReadMetrics(const Api& api, nvmlDevice_t device, bool mig, DeviceReport& report);

// As nvidia-smi counts it. Where only the older call answers, `version` is 0 and `used` includes
// the reserved memory.
nvmlReturn_t ReadMemory(const Api& api, nvmlDevice_t device, nvmlMemory_v2_t& memory);

}  // namespace gpukit::nvml

#endif  // GPUKIT_HAL_NVML_METRICS_H_
