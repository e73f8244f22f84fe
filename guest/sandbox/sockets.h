// Makes the guest's calls that name a destination. The launcher does so from its own copies, since
// the guest could change whatever was only looked at. They block as long as the guest's would.

#ifndef GPUKIT_GUEST_SANDBOX_SOCKETS_H_
#define GPUKIT_GUEST_SANDBOX_SOCKETS_H_

#include <cstdint>

#include "guest/sandbox/destinations.h"
#include "guest/sandbox/trap.h"

namespace gpukit::sandbox {

// For connect, sendto, sendmsg and sendmmsg. Returns the result or a negative errno.
int64_t CallForSocket(const Trap& trap, Destinations& destinations);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_SOCKETS_H_
