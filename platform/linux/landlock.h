// Landlock, which takes from a process the right to open files.

#ifndef GPUKIT_PLATFORM_LINUX_LANDLOCK_H_
#define GPUKIT_PLATFORM_LINUX_LANDLOCK_H_

#include <cstdint>
#include <span>

#include "platform/linux/uapi.h"  // IWYU pragma: export

namespace gpukit::landlock {

inline constexpr uint64_t kRead = LANDLOCK_ACCESS_FS_READ_FILE;
inline constexpr uint64_t kWrite = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_TRUNCATE;
inline constexpr uint64_t kEverything = (LANDLOCK_ACCESS_FS_TRUNCATE << 1) - 1;

// Rights to an open file, or to all that lies beneath an open folder.
struct Grant {
  int fd = -1;
  uint64_t rights = 0;
};

bool Available();

// Of the rights `handled`, leaves this thread and all that it starts only those that are granted.
// What the kernel does not know is not taken away, and a grant of no file is passed over. Needs
// no_new_privs. Returns 0 or an errno.
int Restrict(uint64_t handled, std::span<const Grant> grants);

}  // namespace gpukit::landlock

#endif  // GPUKIT_PLATFORM_LINUX_LANDLOCK_H_
