#ifndef GPUKIT_HAL_WINDOWS_NATIVE_NATIVE_SYSTEM_H_
#define GPUKIT_HAL_WINDOWS_NATIVE_NATIVE_SYSTEM_H_

#include <memory>

#include "hal/windows/system.h"

namespace gpukit::windows {

// SetupAPI, the registry, WMI over COM, PDH and D3DKMT. Needs no administrator.
std::shared_ptr<System> MakeNativeSystem();

}  // namespace gpukit::windows

#endif  // GPUKIT_HAL_WINDOWS_NATIVE_NATIVE_SYSTEM_H_
