// Looks up a process's mappings, without allocating.

#ifndef GPUKIT_GUEST_SANDBOX_PRELOAD_AREAS_H_
#define GPUKIT_GUEST_SANDBOX_PRELOAD_AREAS_H_

#include <sys/mman.h>
#include <sys/sysmacros.h>

#include <cerrno>
#include <cstdint>
#include <cstring>

#include "guest/sandbox/preload/system_call.h"
#include "platform/linux/uapi.h"

namespace gpukit::sandbox {

struct Area {
  uint64_t start = 0;
  uint64_t end = 0;
  int protection = 0;
  bool shared = false;
  uint64_t offset = 0;
  uint64_t device = 0;
  uint64_t inode = 0;
  const char* path = "";  // Good until the next is looked up.
};

class Areas {
 public:
  // Not on the stack of a program's thread, which may be small.
  struct Room {
    char chunk[4096];
    char line[4352];
  };

  // `fd` is an open /proc/PID/maps.
  Areas(long fd, Room& room) : fd_(fd), room_(room) {}

  // The first that ends after `address`. Before Linux 6.11 it reads the whole list up to there, so
  // ask in the order of the addresses.
  bool Find(uint64_t address, Area& area) {
    if (can_query_) {
      const long result = Query(address, area);
      can_query_ = result != -ENOTTY;
      readable_ = result == 0 || result == -ENOENT;
      if (can_query_) return result == 0;
    }
    if (address < asked_) {
      SystemCall(SYS_lseek, fd_, 0, 0);
      next_ = filled_ = 0;
      last_ = {};
    }
    asked_ = address;
    while (last_.end <= address) {
      if (!ReadLine() || !Parse(last_)) return false;
      readable_ = true;
    }
    area = last_;
    return true;
  }

  // Whether a Find that has failed means that there is none.
  bool readable() const { return readable_; }

 private:
  long Query(uint64_t address, Area& area) {
    room_.line[0] = '\0';
    procmap_query query = {.size = sizeof(query),
                           .query_flags = PROCMAP_QUERY_COVERING_OR_NEXT_VMA,
                           .query_addr = address,
                           .vma_name_size = sizeof(room_.line),
                           .vma_name_addr = reinterpret_cast<uint64_t>(room_.line)};
    const long result = SystemCall(SYS_ioctl, fd_, PROCMAP_QUERY, &query);
    static_assert(PROCMAP_QUERY_VMA_READABLE == PROT_READ &&
                  PROCMAP_QUERY_VMA_WRITABLE == PROT_WRITE &&
                  PROCMAP_QUERY_VMA_EXECUTABLE == PROT_EXEC);
    area = {query.vma_start,
            query.vma_end,
            static_cast<int>(query.vma_flags) & (PROT_READ | PROT_WRITE | PROT_EXEC),
            (query.vma_flags & PROCMAP_QUERY_VMA_SHARED) != 0,
            query.vma_offset,
            makedev(query.dev_major, query.dev_minor),
            query.inode,
            room_.line};
    return result;
  }

  bool Parse(Area& area) const {
    const char* at = room_.line;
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
      if (next_ >= filled_) {
        next_ = 0;
        filled_ = SystemCall(SYS_read, fd_, room_.chunk, sizeof(room_.chunk));
        if (filled_ < 0) readable_ = false;
        if (filled_ <= 0) return false;
      }
      const char letter = room_.chunk[next_++];
      if (letter == '\n') break;
      if (length + 1 < sizeof(room_.line)) room_.line[length++] = letter;
    }
    room_.line[length] = '\0';
    return true;
  }

  const long fd_;
  Room& room_;
  bool can_query_ = true;
  bool readable_ = false;
  uint64_t asked_ = UINT64_MAX;
  Area last_;
  long next_ = 0;
  long filled_ = 0;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PRELOAD_AREAS_H_
