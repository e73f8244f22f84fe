// Replies to undocumented controls that others have measured on hardware and published.

#ifndef GPUKIT_HAL_RM_SIM_PUBLISHED_H_
#define GPUKIT_HAL_RM_SIM_PUBLISHED_H_

#include <cstdint>
#include <span>

namespace gpukit::rm::simulated {

// Returns an NV_STATUS: NV_ERR_NOT_SUPPORTED unless a reply of this number and size is known.
uint32_t AnswerAsPublished(uint32_t control, std::span<uint8_t> bytes);

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_PUBLISHED_H_
