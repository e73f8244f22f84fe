// Two calls that the launcher lets through under ptrace, since other threads could spoil them. Each
// ends the trap. The calling thread must exit afterwards, which is what lets the traced ones go.

#ifndef GPUKIT_GUEST_SANDBOX_TRACING_H_
#define GPUKIT_GUEST_SANDBOX_TRACING_H_

#include <cstdint>
#include <optional>

#include "guest/sandbox/trap.h"

namespace gpukit::sandbox {

// Whether the caller's process has no other thread.
bool IsAlone(const Trap& trap);

// For the library's mremap: stops the caller's other threads, and copies what is at the new address
// to the pages that will take its place. It traces nothing if the caller is `alone`.
void ReplacePages(const Trap& trap, bool alone);

// Returns where an mmap has landed, as the system call does. Nothing if that cannot be learnt.
std::optional<uint64_t> WatchMapping(const Trap& trap);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_TRACING_H_
