// Reads /proc/self/maps without allocating.

#ifndef GPUKIT_GUEST_SANDBOX_PRELOAD_MAPS_H_
#define GPUKIT_GUEST_SANDBOX_PRELOAD_MAPS_H_

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>

#include <cstdint>
#include <cstring>

#include "guest/sandbox/preload/system_call.h"

namespace gpukit::sandbox {

struct Area {
  uint64_t start = 0;
  uint64_t end = 0;
  int protection = 0;
  bool shared = false;
  uint64_t offset = 0;
  uint64_t device = 0;
  uint64_t inode = 0;
  const char* path = "";  // Good until the next area is read.
};

// Only one may exist at a time.
class Maps {
 public:
  explicit Maps(const char* path = "/proc/self/maps")
      : fd_(SystemCall(SYS_open, path, O_RDONLY | O_CLOEXEC)) {}
  Maps(const Maps&) = delete;
  Maps& operator=(const Maps&) = delete;
  ~Maps() {
    if (ok()) SystemCall(SYS_close, fd_);
  }

  bool ok() const { return fd_ >= 0; }

  bool Next(Area& area) {
    if (!ReadLine()) return false;
    const char* at = line_;
    area.start = Number(at, 16);
    area.end = Number(at, 16);
    if (strnlen(at, 5) < 5) return false;
    area.protection = (at[0] == 'r' ? PROT_READ : 0) | (at[1] == 'w' ? PROT_WRITE : 0) |
                      (at[2] == 'x' ? PROT_EXEC : 0);
    area.shared = at[3] == 's';
    at += 5;
    area.offset = Number(at, 16);
    const auto major_number = static_cast<unsigned>(Number(at, 16));
    area.device = makedev(major_number, static_cast<unsigned>(Number(at, 16)));
    area.inode = Number(at, 10);
    while (*at == ' ') ++at;
    area.path = at;
    return true;
  }

 private:
  // Also steps over the separator.
  static uint64_t Number(const char*& at, uint64_t base) {
    uint64_t value = 0;
    for (; (*at >= '0' && *at <= '9') || (*at >= 'a' && *at <= 'f'); ++at) {
      value = value * base + static_cast<uint64_t>(*at <= '9' ? *at - '0' : *at - 'a' + 10);
    }
    if (*at != '\0') ++at;
    return value;
  }

  bool ReadLine() {
    size_t length = 0;
    while (true) {
      if (next_ == filled_) {
        next_ = 0;
        filled_ = SystemCall(SYS_read, fd_, chunk_, sizeof(chunk_));
        if (filled_ <= 0) return false;
      }
      const char letter = chunk_[next_++];
      if (letter == '\n') break;
      if (length + 1 < sizeof(line_)) line_[length++] = letter;
    }
    line_[length] = '\0';
    return true;
  }

  // Not on the stack, which may be small.
  static inline char chunk_[4096];
  static inline char line_[4352];

  const long fd_;
  long next_ = 0;
  long filled_ = 0;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PRELOAD_MAPS_H_
