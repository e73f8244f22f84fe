#ifndef GPUKIT_HAL_RM_REAL_INFORMATION_H_
#define GPUKIT_HAL_RM_REAL_INFORMATION_H_

#include <span>
#include <string>

#include "hal/rm/driver.h"

namespace gpukit::rm {

// Fills in what /proc/driver/nvidia/gpus below `root` knows. It goes by the minor, because
// NV_ESC_CARD_INFO leaves out the PCI function.
void ReadInformation(const std::string& root, std::span<GpuInfo> gpus);

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_REAL_INFORMATION_H_
