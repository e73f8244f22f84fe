#ifndef GPUKIT_BROKER_WORKER_CONFINE_H_
#define GPUKIT_BROKER_WORKER_CONFINE_H_

#include <span>

#include "absl/status/status.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/node.h"

namespace gpukit::broker {

// Takes from this process, which has one thread, all that a worker does not need: every capability,
// every system call but a few, and, if the kernel has Landlock, every file but the device files
// that `gpus` need.
absl::Status ConfineWorker(const rm::Abi& abi, std::span<const rm::GpuInfo> gpus);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_CONFINE_H_
