#ifndef GPUKIT_SAMPLER_BACKENDS_CARDS_H_
#define GPUKIT_SAMPLER_BACKENDS_CARDS_H_

#include <cstdint>
#include <string>

#include "hal/vendor_library/cards.h"

namespace gpukit {

// One PCI vendor's cards as the OS knows them. `root` is the value of --root, or empty.
CardWatch WatchCards(const std::string& root, uint16_t vendor);

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_BACKENDS_CARDS_H_
