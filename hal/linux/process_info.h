#ifndef GPUKIT_HAL_LINUX_PROCESS_INFO_H_
#define GPUKIT_HAL_LINUX_PROCESS_INFO_H_

#include <string>

#include "hal/backend.h"
#include "platform/file.h"

namespace gpukit {

// Describes processes from `root`/proc. The names of users and containers are those of `root` too.
ProcessLookup MakeProcessLookup(const std::string& root);

// Whether /proc is a container's, whose ids are not the host's.
bool HasOwnPids(const Directory& proc);

// For the ids that NVIDIA's driver gives, which may be the host's. In a container, a process with
// such an id is only taken for the one that is meant if it has the driver open.
ProcessLookup MakeNvidiaProcessLookup(const std::string& root);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_PROCESS_INFO_H_
