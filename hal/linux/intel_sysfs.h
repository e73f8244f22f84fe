#ifndef GPUKIT_HAL_LINUX_INTEL_SYSFS_H_
#define GPUKIT_HAL_LINUX_INTEL_SYSFS_H_

#include "hal/linux/cards.h"
#include "hal/report.h"
#include "platform/file.h"

namespace gpukit {

// Reads the clocks, idle time and throttling of an i915 or xe card. Returns whether any of its
// clocks is running.
bool ReadIntelSysfs(const Directory& root, const Card& card, DeviceReport& report);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_INTEL_SYSFS_H_
