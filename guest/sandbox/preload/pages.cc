#include "guest/sandbox/preload/pages.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "guest/sandbox/preload/maps.h"
#include "guest/sandbox/preload/system_call.h"

namespace gpukit::sandbox {
namespace {

constexpr int kGetSeals = 1034;
constexpr int kAddSeals = 1033;
constexpr int kSealShrink = 2;
constexpr int kCloseOnExecAndSealable = 3;

// A file that we made. It stays open so that its pages can be lent again, while they are mapped.
struct Owned {
  long fd;
  uint64_t inode;
  uint64_t start;  // Where it was first mapped.
  uint64_t end;
  bool was_private;
  bool seen;
};

constexpr size_t kMostOwned = 8192;
Owned owned[kMostOwned];  // In the order of their inodes.
std::atomic<size_t> owned_count = 0;
std::atomic<bool> locked = false;
int fork_pipe[2];
bool forked = false;  // Whether this process has had a part in a fork.

void Lock() {
  while (locked.exchange(true, std::memory_order_acquire)) SystemCall(SYS_sched_yield);
}
void Unlock() { locked.store(false, std::memory_order_release); }

struct Guard {
  Guard() { Lock(); }
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard() { Unlock(); }
};

// Returns `-error`.
int Refuse(const char* line, int error) {
  SystemCall(SYS_write, 2, line, strlen(line));
  return -error;
}

bool IsFileOf(long fd, const Area& area) {
  struct stat status = {};
  return SystemCall(SYS_fstat, fd, &status) == 0 && status.st_ino == area.inode &&
         status.st_dev == area.device;
}

Owned* PlaceOf(uint64_t inode) {
  return std::partition_point(owned, owned + owned_count,
                              [&](const Owned& file) { return file.inode < inode; });
}

Owned* OwnerOf(const Area& area) {
  if (!area.shared || strncmp(area.path, "/memfd:gpukit-pages ", 20) != 0) return nullptr;
  Owned* const found = PlaceOf(area.inode);
  return found != owned + owned_count && found->inode == area.inode ? found : nullptr;
}

void CloseUnmapped() {
  if (owned_count == 0) return;
  Maps maps;
  if (!maps.ok()) return;
  for (Area area; maps.Next(area);) {
    if (Owned* file = OwnerOf(area)) file->seen = true;
  }
  size_t kept = 0;
  for (size_t i = 0; i < owned_count; ++i) {
    struct stat status = {};
    if (owned[i].seen) {
      owned[i].seen = false;
      owned[kept++] = owned[i];
    } else if (SystemCall(SYS_fstat, owned[i].fd, &status) == 0 &&
               status.st_ino == owned[i].inode) {
      SystemCall(SYS_close, owned[i].fd);  // The program has not closed it and reused the number.
    }
  }
  owned_count = kept;
}

// Maps a new file. With `moves`, it first gets the bytes that are at `address` now.
long MapNewFile(uint64_t address, uint64_t length, int protection, int flags, bool moves,
                bool was_private, long* file = nullptr) {
  if (owned_count == kMostOwned) return -ENOMEM;
  const long fd = SystemCall(SYS_memfd_create, "gpukit-pages", kCloseOnExecAndSealable);
  if (fd < 0) return fd;
  struct stat status = {};
  long result = SystemCall(SYS_ftruncate, fd,
                           (length + GPUKIT_PAGE_SIZE - 1) / GPUKIT_PAGE_SIZE * GPUKIT_PAGE_SIZE);
  SystemCall(SYS_fcntl, fd, kAddSeals, kSealShrink);
  SystemCall(SYS_fstat, fd, &status);
  for (uint64_t done = 0; moves && done < length && !Failed(result);
       done += static_cast<uint64_t>(result)) {
    result = SystemCall(SYS_pwrite64, fd, address + done, length - done, done);
  }
  if (!Failed(result)) result = SystemCall(SYS_mmap, address, length, protection, flags, fd, 0);
  if (Failed(result)) {
    SystemCall(SYS_close, fd);
    return result;
  }
  const auto start = static_cast<uint64_t>(result);
  Owned* const place = PlaceOf(status.st_ino);
  std::copy_backward(place, owned + owned_count, owned + owned_count + 1);
  if (file != nullptr) *file = fd;
  *place = {fd, status.st_ino, start, start + length, was_private, false};
  ++owned_count;
  return result;
}

// A new descriptor for the file behind a shared area, if it can be had.
long Reopen(const Area& area) {
  if (const Owned* file = OwnerOf(area); file != nullptr && IsFileOf(file->fd, area)) {
    return SystemCall(SYS_fcntl, file->fd, F_DUPFD_CLOEXEC, 0);
  }
  long found = SystemCall(SYS_open, area.path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
  if (found >= 0 && IsFileOf(found, area)) return found;
  if (found >= 0) SystemCall(SYS_close, found);

  found = -ENOENT;
  const long folder = SystemCall(SYS_open, "/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  alignas(dirent) static char entries[4096];
  for (long size = 0;
       found < 0 && (size = SystemCall(SYS_getdents64, folder, entries, sizeof(entries))) > 0;) {
    for (long at = 0; found < 0 && at < size;) {
      const auto* entry = reinterpret_cast<const dirent*>(entries + at);
      at += entry->d_reclen;
      long fd = 0;
      for (const char* digit = entry->d_name; *digit != '\0'; ++digit) fd = fd * 10 + *digit - '0';
      if (IsFileOf(fd, area)) found = SystemCall(SYS_fcntl, fd, F_DUPFD_CLOEXEC, 0);
    }
  }
  SystemCall(SYS_close, folder);
  return found;
}

// Lends the part of `area` from `start` to `end`.
int LendPart(const Area& area, uint64_t start, uint64_t end, gpukit_run& run) {
  long fd = -1;
  if (area.shared && strncmp(area.path, "/dev/zero", 9) != 0) {
    fd = Reopen(area);
    if (fd < 0 || SystemCall(SYS_fcntl, fd, kGetSeals) < 0) {
      if (fd >= 0) SystemCall(SYS_close, fd);
      return Refuse(
          "gpukit: cannot pin a shared mapping of a device, of a file on a disk, or of "
          "shared memory that the program has deleted and closed\n",
          EOPNOTSUPP);
    }
    run.offset = area.offset + (start - area.start);
  } else if (area.shared && forked) {
    return Refuse(
        "gpukit: cannot pin anonymous memory that another process may share: it was mapped before "
        "the first call to the GPU, or when gpukit held a quarter of the limit on descriptors\n",
        EOPNOTSUPP);
  } else {
    // Our own frames change between the copy and the mapping.
    const auto stack = reinterpret_cast<uint64_t>(&fd);
    if (stack + 2048 >= start && stack - 1024 < end) {
      return Refuse("gpukit: cannot pin the top of the calling thread's stack\n", EOPNOTSUPP);
    }
    if (owned_count == kMostOwned) {
      return Refuse("gpukit: cannot keep more than 8192 ranges ready to pin\n", ENOMEM);
    }
    const long moved = MapNewFile(start, end - start, area.protection, MAP_SHARED | MAP_FIXED, true,
                                  !area.shared, &fd);
    if (Failed(moved)) return static_cast<int>(moved);
    fd = SystemCall(SYS_fcntl, fd, F_DUPFD_CLOEXEC, 0);
    if (fd < 0) return static_cast<int>(fd);
    run.offset = 0;
  }
  run.length = end - start;
  run.descriptor = static_cast<uint32_t>(fd);
  return 0;
}

// The area that holds `address`. It is read anew each time, since lending changes the list.
bool FindArea(uint64_t address, Area& area) {
  for (Maps maps; maps.Next(area);) {
    if (address < area.end) return address >= area.start;
  }
  return false;
}

bool AnyWasPrivate() {
  return std::any_of(owned, owned + owned_count,
                     [](const Owned& file) { return file.was_private; });
}

}  // namespace

int Lend(Lending& lending) {
  const Guard guard;
  CloseUnmapped();
  const int needed =
      PROT_READ | ((lending.range.flags & GPUKIT_RANGE_WRITABLE) != 0 ? PROT_WRITE : 0);
  const uint64_t end = lending.range.address + lending.range.length;
  for (uint64_t at = lending.range.address; at < end;) {
    Area area;
    if (!FindArea(at, area) || (area.protection & needed) != needed) return -EFAULT;
    if (lending.run_count == GPUKIT_MAX_DESCRIPTORS) {
      return Refuse("gpukit: cannot pin a range that spans more than 64 mappings\n", EOPNOTSUPP);
    }
    gpukit_run& run = lending.runs[lending.run_count];
    if (const int error = LendPart(area, at, std::min(end, area.end), run)) return error;
    ++lending.run_count;
    at += run.length;
  }
  return 0;
}

long MapShared(uint64_t address, uint64_t length, int protection, int flags) {
  const Guard guard;
  // Each takes a descriptor, and most of those are to stay the program's.
  rlimit files = {};
  SystemCall(SYS_getrlimit, RLIMIT_NOFILE, &files);
  if (owned_count >= files.rlim_cur / 4) return -EMFILE;
  return MapNewFile(address, length, protection, flags & ~MAP_ANONYMOUS, false, false);
}

void NoteUnmapped(uint64_t address, uint64_t length) {
  // It does not wait, as munmap may be called from a signal handler. Lend catches up.
  if (owned_count == 0 || locked.exchange(true, std::memory_order_acquire)) return;
  const auto overlaps = [&](const Owned& file) {
    return file.start < address + length && address < file.end;
  };
  if (std::any_of(owned, owned + owned_count, overlaps)) CloseUnmapped();
  Unlock();
}

void BeforeFork() {
  Lock();
  forked = true;
  if (!AnyWasPrivate() || SystemCall(SYS_pipe2, fork_pipe, O_CLOEXEC) != 0) fork_pipe[0] = -1;
}

void AfterForkInParent() {
  if (fork_pipe[0] >= 0) {  // The child must have its copy before we write again.
    SystemCall(SYS_close, fork_pipe[1]);
    char nothing = 0;
    while (SystemCall(SYS_read, fork_pipe[0], &nothing, 1) == -EINTR) {
    }
    SystemCall(SYS_close, fork_pipe[0]);
  }
  Unlock();
}

void AfterForkInChild() {
  if (AnyWasPrivate()) {
    Area area;
    for (Maps maps; maps.Next(area);) {
      const Owned* file = OwnerOf(area);
      if (file == nullptr || !file->was_private) continue;
      const uint64_t length = area.end - area.start;
      const long copy = SystemCall(SYS_mmap, 0, length, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (Failed(copy))
        SystemCall(SYS_exit_group,
                   -Refuse("gpukit: no memory for a child's copy of pinned pages\n", ENOMEM));
      SystemCall(SYS_mprotect, area.start, length, PROT_READ);
      memcpy(reinterpret_cast<void*>(copy), reinterpret_cast<void*>(area.start), length);
      SystemCall(SYS_mprotect, copy, length, area.protection);
      SystemCall(SYS_mremap, copy, length, length, MREMAP_MAYMOVE | MREMAP_FIXED, area.start);
    }
    CloseUnmapped();
  }
  if (fork_pipe[0] >= 0) {
    for (const int end : fork_pipe) SystemCall(SYS_close, end);
  }
  Unlock();
}

}  // namespace gpukit::sandbox
