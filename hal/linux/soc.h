// The GPU of a system on a chip: Jetson, Mali, Adreno, VideoCore and their kin.

#ifndef GPUKIT_HAL_LINUX_SOC_H_
#define GPUKIT_HAL_LINUX_SOC_H_

#include "hal/linux/cards.h"
#include "hal/report.h"
#include "platform/file.h"

namespace gpukit {

// From devfreq, the thermal zones that are named after the GPU, and its driver's own statistics.
void ReadSocGpu(const Directory& root, const Card& card, DeviceReport& report);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_SOC_H_
