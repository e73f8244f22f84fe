// NVIDIA's kernel driver, through /dev/nvidia*.

#ifndef GPUKIT_HAL_RM_REAL_REAL_DRIVER_H_
#define GPUKIT_HAL_RM_REAL_REAL_DRIVER_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "hal/rm/driver.h"

namespace gpukit::rm {

struct RealDriverOptions {
  std::string root;  // Goes before /dev and /proc.

  // The driver may not know a GPU's UUID and name until the GPU is opened, which powers it up.
  // Without `wake` none is opened, and what is not known is left empty.
  bool wake = true;
};

// Fails with NotFound if there is no driver, PermissionDenied if its control file may not be
// opened, and FailedPrecondition if the ABI table lacks its version. The files of the result are
// descriptors of this process.
absl::StatusOr<std::unique_ptr<Driver>> OpenRealDriver(const RealDriverOptions& options = {});

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_REAL_REAL_DRIVER_H_
