// The kernel's calls for mounts, which older C libraries lack. They fail as those do.

#ifndef GPUKIT_GUEST_SANDBOX_MOUNT_CALLS_H_
#define GPUKIT_GUEST_SANDBOX_MOUNT_CALLS_H_

#include <fcntl.h>
#include <linux/mount.h>  // IWYU pragma: export
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <string>

#include "platform/file.h"

namespace gpukit::sandbox {

inline constexpr unsigned kRecursive = 0x8000;  // AT_RECURSIVE, whose header clashes with fcntl.h.
inline constexpr uint64_t kWritableMount = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV;
inline constexpr uint64_t kReadOnlyMount = kWritableMount | MOUNT_ATTR_RDONLY;

// With those beneath it, and attached nowhere.
inline Descriptor CloneMounts(const std::string& path) {
  return Descriptor(static_cast<int>(
      syscall(__NR_open_tree, AT_FDCWD, path.c_str(), OPEN_TREE_CLONE | kRecursive | O_CLOEXEC)));
}

inline long SetAttributes(const Descriptor& mounts, const mount_attr& attributes,
                          unsigned flags = kRecursive) {
  return syscall(__NR_mount_setattr, mounts.get(), "", AT_EMPTY_PATH | flags, &attributes,
                 sizeof(attributes));
}

inline long Attach(const Descriptor& mounts, const std::string& path) {
  return syscall(__NR_move_mount, mounts.get(), "", AT_FDCWD, path.c_str(),
                 MOVE_MOUNT_F_EMPTY_PATH);
}

inline long Mount(const char* type, const std::string& path, unsigned long flags,
                  const char* options) {
  return syscall(SYS_mount, type, path.c_str(), type, flags, options);
}

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_MOUNT_CALLS_H_
