// The controls that the simulator answers.

#ifndef GPUKIT_HAL_RM_SIM_CONTROLS_H_
#define GPUKIT_HAL_RM_SIM_CONTROLS_H_

#include <cstdint>

#include "hal/rm/sim/machine.h"

namespace gpukit::rm::simulated {

// Returns an NV_STATUS.
uint32_t Control(Machine& machine, Client& client, uint32_t handle, uint32_t control, void* params,
                 uint32_t size);

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_CONTROLS_H_
