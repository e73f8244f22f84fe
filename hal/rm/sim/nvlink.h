// The links between GPUs, what they make possible, and fabric memory. Each returns an NV_STATUS.

#ifndef GPUKIT_HAL_RM_SIM_NVLINK_H_
#define GPUKIT_HAL_RM_SIM_NVLINK_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "hal/rm/sim/machine.h"

namespace gpukit::rm::simulated {

uint32_t ConstructPeers(const Machine& machine, Client& client, Params& params);
uint32_t ConstructFabricMemory(const Machine& machine, Client& client, Params& params,
                               Object& object);

// Nothing if `control`, which is NVIDIA's name, is not one of these.
std::optional<uint32_t> ControlLinks(const Machine& machine, Client& client, Object& object,
                                     std::string_view control, Params& params);

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_NVLINK_H_
