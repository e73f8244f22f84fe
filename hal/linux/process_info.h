#ifndef GPUKIT_HAL_LINUX_PROCESS_INFO_H_
#define GPUKIT_HAL_LINUX_PROCESS_INFO_H_

#include <string>

#include "hal/backend.h"

namespace gpukit {

// Describes processes from `root`/proc. User names come from `root`/etc/passwd if that is another
// system's and exists, and otherwise from this system.
ProcessLookup MakeProcessLookup(const std::string& root);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_PROCESS_INFO_H_
