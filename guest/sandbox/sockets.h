// Makes the guest's calls that name a destination. The launcher does so from its own copies, since
// the guest could change whatever was only looked at. They block as long as the guest's would.

#ifndef GPUKIT_GUEST_SANDBOX_SOCKETS_H_
#define GPUKIT_GUEST_SANDBOX_SOCKETS_H_

#include <cstdint>

#include "guest/sandbox/destinations.h"
#include "guest/sandbox/driver_mappings.h"
#include "guest/sandbox/trap.h"

namespace gpukit::sandbox {

// For connect, sendto, sendmsg and sendmmsg. Returns the result or a negative errno.
// A container's messages can leave it, so they may carry none of the files of `kept_inside`.
int64_t CallForSocket(const Trap& trap, Destinations& destinations,
                      const DriverMappings* kept_inside);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_SOCKETS_H_
