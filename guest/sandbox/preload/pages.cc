#include "guest/sandbox/preload/pages.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <iterator>
#include <span>
#include <string_view>
#include <utility>

#include "guest/sandbox/preload/areas.h"
#include "guest/sandbox/preload/calls.h"
#include "guest/sandbox/preload/system_call.h"

namespace gpukit::sandbox {
namespace {

constexpr int kReadWrite = PROT_READ | PROT_WRITE;
constexpr int kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS;

// A pin that holds private memory. Its cookie is the process, a serial number, and its place here.
struct Pin {
  uint64_t start;
  uint64_t end;  // 0 while the place is free.
};

constexpr size_t kMostPins = 1 << 16;  // More than the broker takes.
Pin pins[kMostPins];
uint64_t cookies[kMostPins];
uint16_t free_places[kMostPins];
size_t free_count = 0;
size_t places_used = 0;
uint16_t serial = 0;
std::atomic<size_t> pin_count = 0;
std::atomic<uint64_t> unpins_seen = 0;

std::atomic<bool> has_moved = false;  // Whether any private memory may lie in a file.
bool forked = false;                  // Whether this process has had a part in a fork.
int fork_pipe[2];

std::atomic<bool> locked = false;
uint64_t signals_before = 0;

// A signal's handler could need the lock too.
void Lock() {
  const uint64_t all = UINT64_MAX;
  uint64_t before = 0;
  SystemCall(SYS_rt_sigprocmask, /*SIG_SETMASK=*/2, &all, &before, 8);
  while (locked.exchange(true, std::memory_order_acquire)) SystemCall(SYS_sched_yield);
  signals_before = before;
}

void Unlock() {
  const uint64_t before = signals_before;
  locked.store(false, std::memory_order_release);
  SystemCall(SYS_rt_sigprocmask, /*SIG_SETMASK=*/2, &before, 0, 8);
}

struct Guard {
  Guard() { Lock(); }
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard() { Unlock(); }
};

// Under the lock. Gives `visit` each area cut to the range, until that returns an error.
int ForEachArea(uint64_t start, uint64_t end, const auto& visit) {
  static Areas::Room room;
  const long fd = SystemCall(SYS_open, "/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
  if (fd < 0) return static_cast<int>(fd);
  Areas areas(fd, room);
  int error = 0;
  for (Area area; error == 0 && start < end && areas.Find(start, area) && area.start < end;
       start = area.end) {
    area.offset += std::max(start, area.start) - area.start;
    area.start = std::max(start, area.start);
    area.end = std::min(end, area.end);
    error = visit(area);
  }
  SystemCall(SYS_close, fd);
  return error;
}

// Returns `-error`.
int Refuse(const char* line, int error) {
  SystemCall(SYS_write, 2, line, strlen(line));
  return -error;
}

bool LiesIn(const Area& area, std::string_view file) {
  constexpr std::string_view kPrefix = "/memfd:";
  return area.shared && strncmp(area.path, kPrefix.data(), kPrefix.size()) == 0 &&
         strncmp(area.path + kPrefix.size(), file.data(), file.size()) == 0;
}

bool IsFileOf(long fd, const Area& area) {
  struct stat status = {};
  return SystemCall(SYS_fstat, fd, &status) == 0 && status.st_ino == area.inode &&
         status.st_dev == area.device;
}

// A new descriptor for the file behind a shared area, if it can be had.
long Reopen(const Area& area) {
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

// As mmap, of pages from the launcher. `run` gets their place.
long MapNewPages(Request kind, uint64_t address, uint64_t length, int protection, int flags,
                 Lending::Run& run) {
  const long fd = TrappedCall(SYS_ioctl, -1, kind, &run.offset, kLibraryMark, length);
  if (fd < 0) return fd;
  struct stat status = {};
  SystemCall(SYS_fstat, fd, &status);
  run.inode = status.st_ino;
  // Writable only afterwards, since that spares the mmap its trap.
  const long pages =
      TrappedCall(SYS_mmap, address, length, PROT_READ, flags, fd | kPlainFileMark, run.offset);
  SystemCall(SYS_close, fd);
  if (!Failed(pages)) SystemCall(SYS_mprotect, pages, length, protection);
  return pages;
}

// Puts the fresh mapping `pages` in the place of `area`, with the same bytes.
int Replace(const Area& area, long pages) {
  if (Failed(pages)) return static_cast<int>(pages);
  const uint64_t length = area.end - area.start;
  const long result = TrappedCall(SYS_mremap, pages, length, length, MREMAP_MAYMOVE | MREMAP_FIXED,
                                  area.start, kLibraryMark);
  if (Failed(result)) {
    SystemCall(SYS_munmap, pages, length);
    return static_cast<int>(result);
  }
  if ((area.protection & kReadWrite) != kReadWrite)
    SystemCall(SYS_mprotect, area.start, length, area.protection);
  return 0;
}

int LendArea(const Area& area, Lending::Run& run) {
  run = {area.offset, area.end - area.start, -1, area.inode};
  if (LiesIn(area, kPrivatePagesName) || LiesIn(area, kSharedPagesName)) return 0;
  if (area.shared && strncmp(area.path, "/dev/zero", 9) != 0) {
    run.fd = Reopen(area);
    if (run.fd >= 0 && SystemCall(SYS_fcntl, run.fd, F_GET_SEALS) >= 0) return 0;
    return Refuse(
        "gpukit: cannot pin a shared mapping of a device, of a file on a disk, or of "
        "shared memory that the program has deleted and closed\n",
        EOPNOTSUPP);
  }
  if (area.shared && forked) {
    return Refuse(
        "gpukit: cannot pin anonymous memory that another process may share: it was mapped before "
        "the first call to the GPU\n",
        EOPNOTSUPP);
  }
  if (!area.shared) has_moved = true;
  return Replace(area, MapNewPages(area.shared ? kNewSharedPages : kNewPrivatePages, 0, run.length,
                                   area.protection | kReadWrite, MAP_SHARED, run));
}

uint64_t RecordPin(const gpukit_range& range) {
  const Shared* const shared = SharedMemory();
  if (shared == nullptr || (free_count == 0 && places_used == kMostPins)) return 0;
  if (pin_count++ == 0) unpins_seen = shared->slots.unpin_count.load();
  const size_t place = free_count > 0 ? free_places[--free_count] : places_used++;
  pins[place] = {range.address, range.address + range.length};
  const auto pid = static_cast<uint64_t>(SystemCall(SYS_getpid));
  return cookies[place] = pid << 32 | uint64_t{++serial} << 16 | place;
}

void EndPin(uint64_t cookie) {
  const size_t place = cookie % kMostPins;
  if (cookie == 0 || place >= places_used || cookies[place] != cookie) return;
  const Pin pin = std::exchange(pins[place], {});
  cookies[place] = 0;
  free_places[free_count++] = static_cast<uint16_t>(place);
  if (--pin_count == 0) places_used = free_count = 0;
  for (uint64_t at = pin.start, next = 0; at < pin.end; at = next) {
    uint64_t pinned_until = at;
    next = pin.end;
    for (const Pin& other : std::span(pins, places_used)) {
      if (other.end <= at || other.start >= next) continue;
      if (other.start > at) next = other.start;
      if (other.start <= at) pinned_until = std::max(pinned_until, other.end);
    }
    if (pinned_until > at) {
      next = pinned_until;
      continue;
    }
    ForEachArea(at, next, [](const Area& area) {
      if (!LiesIn(area, kPrivatePagesName)) return 0;
      Replace(area, SystemCall(SYS_mmap, 0, area.end - area.start, area.protection | kReadWrite,
                               kAnonymous, -1, 0));
      return 0;
    });
  }
}

void EndUnpinned() {
  if (pin_count == 0) return;
  const broker::Slots& slots = SharedMemory()->slots;
  const uint64_t count = slots.unpin_count;
  uint64_t next = count - std::min<uint64_t>(count - unpins_seen, std::size(slots.unpins));
  for (; next < count; ++next) EndPin(slots.unpins[next % std::size(slots.unpins)]);
  unpins_seen = count;
}

int CopyForChild(const Area& area) {
  if (!LiesIn(area, kPrivatePagesName)) return 0;
  const uint64_t length = area.end - area.start;
  const long copy = SystemCall(SYS_mmap, 0, length, kReadWrite, kAnonymous | MAP_POPULATE, -1, 0);
  if (Failed(copy)) return static_cast<int>(copy);
  SystemCall(SYS_mprotect, area.start, length, area.protection | PROT_READ);
  memcpy(reinterpret_cast<void*>(copy), reinterpret_cast<void*>(area.start), length);
  SystemCall(SYS_mprotect, copy, length, area.protection);
  SystemCall(SYS_mremap, copy, length, length, MREMAP_MAYMOVE | MREMAP_FIXED, area.start);
  return 0;
}

}  // namespace

int Lend(Lending& lending) {
  const Guard guard;
  const gpukit_range& range = lending.range;
  const int needed = PROT_READ | ((range.flags & GPUKIT_RANGE_WRITABLE) != 0 ? PROT_WRITE : 0);
  uint64_t at = range.address;
  const int error = ForEachArea(at, at + range.length, [&](const Area& area) {
    if (area.start != std::exchange(at, area.end) || (area.protection & needed) != needed)
      return -EFAULT;
    if (lending.run_count == std::size(lending.runs)) {
      return Refuse("gpukit: cannot pin a range that spans more than 64 mappings\n", EOPNOTSUPP);
    }
    if (lending.cookie == 0 && (!area.shared || LiesIn(area, kPrivatePagesName)))
      lending.cookie = RecordPin(range);
    return LendArea(area, lending.runs[lending.run_count++]);
  });
  return error == 0 && at != range.address + range.length ? -EFAULT : error;
}

void EndLending(const Lending& lending, bool reached_broker) {
  for (const Lending::Run& run : std::span(lending.runs, lending.run_count)) {
    if (run.fd >= 0) SystemCall(SYS_close, run.fd);
  }
  if (reached_broker) return;
  const Guard guard;
  EndPin(lending.cookie);
}

void TakeBackUnpinned() {
  if (pin_count == 0 || SharedMemory()->slots.unpin_count == unpins_seen) return;
  const Guard guard;
  EndUnpinned();
}

long MapShared(uint64_t address, uint64_t length, int protection, int flags) {
  Lending::Run ignored = {};
  return MapNewPages(kNewSharedPages, address, length, protection, flags & ~MAP_ANONYMOUS, ignored);
}

void DiscardPinned(uint64_t address, uint64_t length) {
  if (pin_count == 0 || address % GPUKIT_PAGE_SIZE != 0) return;
  const Guard guard;
  EndUnpinned();
  const auto overlaps = [&](const Pin& pin) {
    return pin.start < address + length && address < pin.end;
  };
  if (std::none_of(pins, pins + places_used, overlaps)) return;
  ForEachArea(address, address + length, [](const Area& area) {
    if (!LiesIn(area, kPrivatePagesName)) return 0;
    SystemCall(SYS_mmap, area.start, area.end - area.start, area.protection, kAnonymous | MAP_FIXED,
               -1, 0);
    return 0;
  });
}

void BeforeFork() {
  Lock();
  forked = true;
  EndUnpinned();
  if (!has_moved || SystemCall(SYS_pipe2, fork_pipe, O_CLOEXEC) != 0) fork_pipe[0] = -1;
}

void AfterForkInParent() {
  if (fork_pipe[0] >= 0) {  // The child must have its copy before we write again.
    SystemCall(SYS_close, fork_pipe[1]);
    char nothing = 0;
    TrappedCall(SYS_read, fork_pipe[0], &nothing, 1);
    SystemCall(SYS_close, fork_pipe[0]);
  }
  Unlock();
}

void AfterForkInChild() {
  if (fork_pipe[0] >= 0) SystemCall(SYS_close, fork_pipe[0]);
  if (has_moved.exchange(false) && ForEachArea(0, UINT64_MAX, CopyForChild) != 0) {
    SystemCall(SYS_exit_group,
               -Refuse("gpukit: cannot make a child's copy of pinned pages\n", ENOMEM));
  }
  pin_count = places_used = free_count = 0;
  if (fork_pipe[0] >= 0) SystemCall(SYS_close, fork_pipe[1]);
  Unlock();
}

}  // namespace gpukit::sandbox
