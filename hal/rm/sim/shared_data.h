// RM_USER_SHARED_DATA, with the temperature and the free memory. Each returns an NV_STATUS.

#ifndef GPUKIT_HAL_RM_SIM_SHARED_DATA_H_
#define GPUKIT_HAL_RM_SIM_SHARED_DATA_H_

#include <cstdint>

#include "hal/rm/sim/machine.h"

namespace gpukit::rm::simulated {

uint32_t ConstructSharedData(const Machine& machine, Object& object);
uint32_t PollSharedData(const Machine& machine, const Object& object);

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_SHARED_DATA_H_
