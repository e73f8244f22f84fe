// Calls that gpukit makes to the driver of its own accord. Each returns an NV_STATUS, which is
// NV_ERR_NOT_SUPPORTED if the table lacks the call or a field of it, and NV_ERR_OPERATING_SYSTEM,
// with errno set, if the ioctl itself fails.

#ifndef GPUKIT_HAL_RM_CLIENT_CALLS_H_
#define GPUKIT_HAL_RM_CLIENT_CALLS_H_

#include <cstdint>
#include <optional>

#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/driver.h"

namespace gpukit::rm {

// An object, in the driver's numbers.
struct Target {
  int file = -1;
  uint32_t client = 0;
  uint32_t object = 0;
};

// An escape or a UVM call.
uint32_t Send(Driver& driver, int file, const OwnParams& call);

// The driver chooses the object's handle if `handle` is 0.
uint32_t Alloc(Driver& driver, const Abi& abi, Target parent, uint32_t class_id, void* params,
               uint32_t& handle);

uint32_t Control(Driver& driver, const Abi& abi, Target target, uint32_t control, void* params,
                 uint32_t size);
uint32_t Control(Driver& driver, const Abi& abi, Target target, const OwnParams& params);

// The video memory that a GPU's clients can allocate between them.
std::optional<uint64_t> HeapBytes(Driver& driver, const Abi& abi, Target subdevice);

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_CLIENT_CALLS_H_
