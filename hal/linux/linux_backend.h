#ifndef GPUKIT_HAL_LINUX_LINUX_BACKEND_H_
#define GPUKIT_HAL_LINUX_LINUX_BACKEND_H_

#include <memory>
#include <string>

#include "hal/backend.h"
#include "platform/file.h"

namespace gpukit {

// All that the kernel itself tells about GPUs. `root` holds sys and proc. `observer`, if not null,
// outlives the back end and hears of the paths that describe cards, from any thread.
std::shared_ptr<Backend> MakeLinuxBackend(const std::string& root,
                                          const Directory::Observer* observer = nullptr);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_LINUX_BACKEND_H_
