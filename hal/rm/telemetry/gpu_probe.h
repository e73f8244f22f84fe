#ifndef GPUKIT_HAL_RM_TELEMETRY_GPU_PROBE_H_
#define GPUKIT_HAL_RM_TELEMETRY_GPU_PROBE_H_

#include <memory>

#include "hal/backend.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/driver.h"
#include "hal/rm/telemetry/rm_backend.h"

namespace gpukit::rm {

// What the probes share, since they may outlive their back end.
struct Connection {
  std::unique_ptr<Driver> driver;
  const Abi& abi;
  RmOptions options;
};

// Opens the GPU at the first reading that finds it awake, and keeps it open: without persistence
// mode the driver would otherwise initialise it anew for every sample.
std::shared_ptr<Probe> MakeGpuProbe(std::shared_ptr<const Connection> connection, GpuInfo gpu);

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_TELEMETRY_GPU_PROBE_H_
