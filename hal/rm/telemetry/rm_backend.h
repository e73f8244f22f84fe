// NVIDIA GPUs through the kernel driver itself, for where NVML cannot be had. It reads only what
// NVIDIA's open headers describe; docs/reference/sources/nvidia.md lists it.

#ifndef GPUKIT_HAL_RM_TELEMETRY_RM_BACKEND_H_
#define GPUKIT_HAL_RM_TELEMETRY_RM_BACKEND_H_

#include <chrono>
#include <functional>
#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hal/backend.h"
#include "hal/rm/driver.h"
#include "hal/vendor_library/cards.h"
#include "hal/vendor_library/retry.h"

namespace gpukit {

struct RmOptions {
  // Must wake no GPU.
  std::function<absl::StatusOr<std::unique_ptr<rm::Driver>>()> open;
  // Asked at each discovery. While it gives a reason, as a NotFound, the driver is left alone.
  std::function<absl::Status()> needed = absl::OkStatus;
  ProcessLookup lookup;  // If unset, processes have only their ids.
  CardWatch cards;
  // How soon the opening of the driver or of a GPU is tried again after it has failed.
  std::chrono::milliseconds retry_period = kRetryPeriod;
};

std::shared_ptr<Backend> MakeRmBackend(RmOptions options);

}  // namespace gpukit

#endif  // GPUKIT_HAL_RM_TELEMETRY_RM_BACKEND_H_
