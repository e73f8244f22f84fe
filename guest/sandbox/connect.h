#ifndef GPUKIT_GUEST_SANDBOX_CONNECT_H_
#define GPUKIT_GUEST_SANDBOX_CONNECT_H_

#include <cstdint>
#include <vector>

#include "guest/sandbox/trap.h"

namespace gpukit::sandbox {

struct ConnectRules {
  std::vector<uint64_t> private_disks;  // A Unix socket's file must lie on one of these.
  bool abstract_names_are_private = false;
};

// Makes the guest's connect call for it, from a copy of the address, unless it would reach a Unix
// socket outside. Returns 0 or a negative errno. Blocks as long as the guest's call would.
int ConnectFor(const Trap& trap, const ConnectRules& rules);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_CONNECT_H_
