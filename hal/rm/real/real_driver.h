// NVIDIA's kernel driver, through /dev/nvidia*.

#ifndef GPUKIT_HAL_RM_REAL_REAL_DRIVER_H_
#define GPUKIT_HAL_RM_REAL_REAL_DRIVER_H_

#include <functional>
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

  // Hears of each thing that the machine lacks, and of what mends it.
  std::function<void(std::string lack, std::string remedy)> on_lack = [](auto, auto) {};
};

// Fails with NotFound if there is no driver, PermissionDenied if its control file may not be
// opened, and FailedPrecondition if the ABI table lacks its version. The files of the result are
// descriptors of this process. A card without a device file is left out.
absl::StatusOr<std::unique_ptr<Driver>> OpenRealDriver(const RealDriverOptions& options = {});

// Fails likewise, but not for the version.
absl::StatusOr<std::string> RealDriverVersion(const std::string& root = "");

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_REAL_REAL_DRIVER_H_
