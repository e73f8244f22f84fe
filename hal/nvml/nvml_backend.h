// NVIDIA GPUs through NVML, which is opened at run time.
// docs/reference/sources/nvidia.md lists what it reads.

#ifndef GPUKIT_HAL_NVML_NVML_BACKEND_H_
#define GPUKIT_HAL_NVML_NVML_BACKEND_H_

#include <chrono>
#include <memory>
#include <string>

#include "hal/backend.h"
#include "hal/vendor_library/cards.h"
#include "hal/vendor_library/retry.h"

namespace gpukit {

// All are optional.
struct NvmlOptions {
  std::string library;   // A path or a file name; the OS's usual name if empty.
  ProcessLookup lookup;  // If unset, processes have only the name that NVML gives them.
  CardWatch cards;       // NVIDIA's cards. NVML reads those whose driver is "nvidia".
  // How soon a start, or the opening of a GPU, is tried again after it has failed.
  std::chrono::milliseconds retry_period = kRetryPeriod;
};

// NVML is started by a discovery that finds it and a card awake. Make one such back end in a
// process.
std::shared_ptr<Backend> MakeNvmlBackend(NvmlOptions options);

}  // namespace gpukit

#endif  // GPUKIT_HAL_NVML_NVML_BACKEND_H_
