#ifndef GPUKIT_HAL_LINUX_DIAGNOSE_H_
#define GPUKIT_HAL_LINUX_DIAGNOSE_H_

#include <string>
#include <vector>

#include "hal/backend.h"

namespace gpukit {

// What sysfs, /proc, the DRM nodes and perf give below `root`, and what they would need.
std::vector<Finding> DiagnoseLinux(const std::string& root);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_DIAGNOSE_H_
