// The simulated GPU's classes, engines and multiprocessors, and the controls that describe them.

#ifndef GPUKIT_HAL_RM_SIM_CHIP_H_
#define GPUKIT_HAL_RM_SIM_CHIP_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "hal/rm/sim/machine.h"

namespace gpukit::rm::simulated {

// Chips from the later Ampere ones on have doorbells, channels and engines here.
bool HasClass(const SimGpu& gpu, uint32_t class_id);

// Of a chip that has channels.
uint32_t CopyClass(const SimGpu& gpu);

// For an NV2080_CTRL_GR_INFO_INDEX and an NV2080_CTRL_FB_INFO_INDEX.
std::optional<uint64_t> GraphicsInfo(const SimGpu& gpu, uint32_t index);
std::optional<uint64_t> MemorySystemInfo(uint32_t index);

// Returns an NV_STATUS, or nothing if `control`, which is NVIDIA's name, is not one of these.
std::optional<uint32_t> DescribeChip(const SimGpu& gpu, std::string_view control, Params& params);

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_CHIP_H_
