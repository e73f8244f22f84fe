// NVIDIA's kernel driver, real or simulated, as its device files show it.

#ifndef GPUKIT_HAL_RM_DRIVER_H_
#define GPUKIT_HAL_RM_DRIVER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "hal/rm/node.h"  // IWYU pragma: export

namespace gpukit::rm {

// Thread-safe. A call may block, and holds up no other. Failures are negative errnos.
class Driver {
 public:
  virtual ~Driver() = default;

  // "535.261.03".
  virtual std::string Version() const = 0;

  // In the driver's order.
  virtual std::vector<GpuInfo> Gpus() const = 0;

  // Returns a file: the number that descriptor fields of this driver's calls take.
  virtual int Open(Node node) = 0;

  // Frees the clients that were made on `file`.
  virtual void Close(int file) = 0;

  // As ioctl(2): `argument` and the pointers in it are addresses in this process.
  virtual int Ioctl(int file, uint32_t request, void* argument) = 0;
};

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_DRIVER_H_
