// What differs from one OS to the next.

#ifndef GPUKIT_HAL_NVML_OS_H_
#define GPUKIT_HAL_NVML_OS_H_

namespace gpukit::nvml {

extern const char kLibraryName[];

// Remedies for `gpukit doctor`.
extern const char kHowToInstall[];
extern const char kHowToLoadDriver[];
extern const char kHowToGainAccess[];
extern const char kHowToDebug[];

}  // namespace gpukit::nvml

#endif  // GPUKIT_HAL_NVML_OS_H_
