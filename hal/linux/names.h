#ifndef GPUKIT_HAL_LINUX_NAMES_H_
#define GPUKIT_HAL_LINUX_NAMES_H_

#include <string>

#include "hal/linux/cards.h"

namespace gpukit {

// The card's name in amdgpu.ids or pci.ids, below `root` or else on this system; empty if neither
// has it.
std::string MarketingName(const std::string& root, const Card& card);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_NAMES_H_
