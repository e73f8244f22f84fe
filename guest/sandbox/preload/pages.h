// Puts a program's pages into shared memory files, which the broker can map. Private memory lies
// there only while it is pinned. Thread-safe.

#ifndef GPUKIT_GUEST_SANDBOX_PRELOAD_PAGES_H_
#define GPUKIT_GUEST_SANDBOX_PRELOAD_PAGES_H_

#include <cstdint>

#include "guest/sandbox/preload/interface.h"

namespace gpukit::sandbox {

// Fills in the rest from `lending.range`. Returns 0 or minus an errno. Call EndLending either way.
int Lend(Lending& lending);
void EndLending(const Lending& lending, bool reached_broker);

// Makes private again what the broker has unpinned.
void TakeBackUnpinned();

// An anonymous shared mapping that is such a file from the start. As the system call.
long MapShared(uint64_t address, uint64_t length, int protection, int flags);

// Before an madvise that discards pages. As in Linux, the GPU keeps those that are pinned.
void DiscardPinned(uint64_t address, uint64_t length);

// A child gets its own copy of the private pages that are pinned, as it does from Linux.
void BeforeFork();
void AfterForkInParent();
void AfterForkInChild();

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PRELOAD_PAGES_H_
