#include "hal/linux/folder_stamp.h"

#include <sys/stat.h>

#include <cerrno>

#include "absl/hash/hash.h"
#include "platform/clock.h"

namespace gpukit {

std::optional<uint64_t> FolderStamp(int base, const std::string& name) {
  struct stat status = {};
  if (fstatat(base, name.c_str(), &status, 0) != 0) return errno;
  const timespec changed = status.st_ctim;
  // File times step with the kernel's tick, or on old file systems by up to two seconds.
  const int64_t step_ms = changed.tv_nsec != 0 ? 50 : 2050;
  if (UnixMillis() < changed.tv_sec * 1000 + changed.tv_nsec / 1'000'000 + step_ms) {
    return std::nullopt;
  }
  return absl::HashOf(status.st_dev, status.st_ino, status.st_nlink, changed.tv_sec,
                      changed.tv_nsec);
}

}  // namespace gpukit
