// Puts a program's pages into shared memory files, which the broker can map. Thread-safe.

#ifndef GPUKIT_GUEST_SANDBOX_PRELOAD_PAGES_H_
#define GPUKIT_GUEST_SANDBOX_PRELOAD_PAGES_H_

#include <cstdint>

#include "guest/sandbox/preload/lending.h"

namespace gpukit::sandbox {

// Fills in the runs of `lending.range`, each with a descriptor that the caller closes. Returns 0 or
// minus an errno.
int Lend(Lending& lending);

// An anonymous shared mapping that is such a file from the start. As the system call.
long MapShared(uint64_t address, uint64_t length, int protection, int flags);

// Closes the files that this has unmapped for good.
void NoteUnmapped(uint64_t address, uint64_t length);

// A child gets its own copy of the pages that were private, as it does of those that Linux pins.
void BeforeFork();
void AfterForkInParent();
void AfterForkInChild();

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PRELOAD_PAGES_H_
