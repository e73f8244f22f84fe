// Objects that pass from one process to another in a file, as in the driver's os.c.

#ifndef GPUKIT_HAL_RM_SIM_EXPORTS_H_
#define GPUKIT_HAL_RM_SIM_EXPORTS_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "hal/rm/sim/machine.h"

namespace gpukit::rm::simulated {

// Returns an NV_STATUS, or nothing if `control`, which is NVIDIA's name, is not one of these.
std::optional<uint32_t> ControlExports(Machine& machine, Client& client, std::string_view control,
                                       Params& params);

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_EXPORTS_H_
