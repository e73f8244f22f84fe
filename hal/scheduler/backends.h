#ifndef GPUKIT_HAL_SCHEDULER_BACKENDS_H_
#define GPUKIT_HAL_SCHEDULER_BACKENDS_H_

#include <memory>
#include <string>
#include <vector>

#include "hal/backend.h"

namespace gpukit {

// The back ends "kubelet" and "slurm", which report the claims on the GPUs below `root`. None on
// a system other than Linux.
std::vector<std::shared_ptr<Backend>> MakeSchedulerBackends(const std::string& root);

}  // namespace gpukit

#endif  // GPUKIT_HAL_SCHEDULER_BACKENDS_H_
