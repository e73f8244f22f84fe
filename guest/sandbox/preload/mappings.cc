#include "guest/sandbox/preload/mappings.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <atomic>
#include <iterator>
#include <span>

#include "guest/sandbox/preload/calls.h"
#include "guest/sandbox/preload/interface.h"
#include "guest/sandbox/preload/system_call.h"

namespace gpukit::sandbox {
namespace {

// The launcher finds the end of any further ones by itself, a little later.
struct {
  std::atomic<uint64_t> start;
  std::atomic<uint64_t> end;  // 0 while it is free.
} managed[32768];
std::atomic<size_t> managed_count = 0;

void NoteMappings(uint64_t address, uint64_t length) {
  TrappedCall(SYS_ioctl, -1, kNoteMappings, address, kLibraryMark, length);
}

void Remember(uint64_t start, uint64_t end) {
  for (size_t i = 0; i < std::size(managed); ++i) {
    if (uint64_t none = 0;
        managed[i].end != 0 || !managed[i].end.compare_exchange_strong(none, end))
      continue;
    managed[i].start = start;
    for (size_t count = managed_count;
         count <= i && !managed_count.compare_exchange_weak(count, i + 1);) {
    }
    return;
  }
}

// The program's descriptor stays what it is, so that its later calls need no launcher.
long MapDevice(uint64_t address, uint64_t length, int protection, int flags, int fd,
               uint64_t offset) {
  long own = offset != 0 ? -kIsUvm : TrappedCall(SYS_ioctl, fd, kOpenMapping, length, kLibraryMark);
  const bool uvm = own == -kIsUvm;
  if (uvm) own = SystemCall(SYS_fcntl, fd, F_DUPFD_CLOEXEC, 0);
  if (own == -EMFILE) return TrappedCall(SYS_mmap, address, length, protection, flags, fd, offset);
  if (own < 0) return own;
  const long result = TrappedCall(SYS_mmap, address, length, protection, flags,
                                  own | (uvm ? kDuplicateMark : kPlainFileMark), offset);
  SystemCall(SYS_close, own);
  if (!uvm) return result;
  if (!Failed(result)) Remember(result, result + length);
  NoteMappings(address, length);
  return result;
}

}  // namespace

long MapFile(uint64_t address, uint64_t length, int protection, int flags, int fd,
             uint64_t offset) {
  struct stat status = {};
  SystemCall(SYS_fstat, fd, &status);
  if (S_ISSOCK(status.st_mode) && !IsTraced())
    return MapDevice(address, length, protection, flags, fd, offset);
  if (!S_ISREG(status.st_mode))
    return TrappedCall(SYS_mmap, address, length, protection, flags, fd, offset);
  const uint64_t marked = fd | kPlainFileMark;
  // At an address that is known beforehand, the launcher need not watch where the mapping lands.
  if (offset != 0 && (protection & PROT_WRITE) != 0 &&
      (flags & (MAP_FIXED | kMapFixedNoReplace | MAP_32BIT)) == 0) {
    const long place =
        SystemCall(SYS_mmap, address, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Failed(place)) return place;
    if (TrappedCall(SYS_mmap, place, length, protection, flags | MAP_FIXED, marked, offset) ==
        place)
      return place;
    SystemCall(SYS_munmap, place, length);
  }
  return TrappedCall(SYS_mmap, address, length, protection, flags, marked, offset);
}

void NoteUnmapped(uint64_t address, uint64_t length) {
  bool overlaps = false;
  for (auto& range : std::span(managed, managed_count)) {
    const uint64_t end = range.end.load(std::memory_order_relaxed);
    if (end <= address || range.start >= address + length) continue;
    overlaps = true;
    if (range.start >= address && end <= address + length) range.end = 0;
  }
  if (overlaps) NoteMappings(address, length);
}

}  // namespace gpukit::sandbox
