// The ioctls of the simulated device files, after nvidia_ioctl, RmIoctl and uvm_ioctl.

#ifndef GPUKIT_HAL_RM_SIM_ESCAPES_H_
#define GPUKIT_HAL_RM_SIM_ESCAPES_H_

#include <cstdint>

#include "hal/rm/abi/abi.h"
#include "hal/rm/sim/faults.h"
#include "hal/rm/sim/machine.h"

namespace gpukit::rm::simulated {

struct Request {
  int file = 0;
  const Call* call = nullptr;
  void* argument = nullptr;
  uint32_t size = 0;
};

// These return 0 or a negative errno.

// Checks the file, the number and the size.
int Decode(Machine& machine, int file, uint32_t number, void* argument, Request& request);
int Serve(Machine& machine, const Request& request);
// Only sets the status. A call that has none fails.
int Answer(const Request& request, uint32_t status);

Target TargetOf(Machine& machine, const Request& request);

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_ESCAPES_H_
