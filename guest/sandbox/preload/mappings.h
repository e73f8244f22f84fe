// mmap and munmap of device files. Thread-safe, and they take no lock.

#ifndef GPUKIT_GUEST_SANDBOX_PRELOAD_MAPPINGS_H_
#define GPUKIT_GUEST_SANDBOX_PRELOAD_MAPPINGS_H_

#include <cstdint>

namespace gpukit::sandbox {

// A shared mapping of any file. As the system call.
long MapFile(uint64_t address, uint64_t length, int protection, int flags, int fd, uint64_t offset);

// Has the launcher give back at once the managed memory that was mapped there.
void NoteUnmapped(uint64_t address, uint64_t length);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PRELOAD_MAPPINGS_H_
