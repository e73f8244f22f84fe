// What differs from one OS to the next.

#ifndef GPUKIT_HAL_LEVEL_ZERO_OS_H_
#define GPUKIT_HAL_LEVEL_ZERO_OS_H_

#include <string>
#include <vector>

namespace gpukit::level_zero {

// In the order in which to try them.
std::vector<std::string> LoaderNames();

// Remedies for `gpukit doctor`.
extern const char kHowToInstall[];
extern const char kHowToGainAccess[];

}  // namespace gpukit::level_zero

#endif  // GPUKIT_HAL_LEVEL_ZERO_OS_H_
