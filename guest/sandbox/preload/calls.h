// Makes ioctls through the slots that the sandbox shares with the broker. Thread-safe.

#ifndef GPUKIT_GUEST_SANDBOX_PRELOAD_CALLS_H_
#define GPUKIT_GUEST_SANDBOX_PRELOAD_CALLS_H_

#include <cstdint>

#include "guest/sandbox/preload/interface.h"

namespace gpukit::sandbox {

// Maps it the first time. Null if the launcher has none.
Shared* SharedMemory();

// Whether a tracer of the sandbox's own had the process at its first call to the GPU. It is to see
// the program's calls as they are, so the library then takes no short way.
bool IsTraced();

// False if nothing was done, and the call is to be trapped. Otherwise `result` is the call's, or
// -kWantsPages with `range` set.
bool CallThroughSlot(int fd, uint32_t request, void* argument, long& result, gpukit_range& range);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PRELOAD_CALLS_H_
