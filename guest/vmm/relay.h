#ifndef GPUKIT_GUEST_VMM_RELAY_H_
#define GPUKIT_GUEST_VMM_RELAY_H_

#include <string>

#include "guest/vmm/guest_memory.h"
#include "guest/vmm/placer.h"

namespace gpukit::vmm {

// Attaches the guest's memory to the tenant's socket `broker`, again after each loss, and has the
// placer do what the broker asks. If pages cannot be taken back, it stops the placer.
[[noreturn]] void RelayPlacements(const std::string& broker, const GuestMemory& memory,
                                  const Placer& placer);

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_RELAY_H_
