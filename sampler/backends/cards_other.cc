#include "sampler/backends/cards.h"

namespace gpukit {

// Only Linux tells whether a card sleeps.
CardWatch WatchCards(const std::string& /*root*/, uint16_t /*vendor*/) { return {}; }

}  // namespace gpukit
