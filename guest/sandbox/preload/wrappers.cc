// The C library's functions for ioctls and mappings, which the preloaded library stands in for.

#include <asm/mman.h>
#include <linux/mman.h>

#include <atomic>
#include <cerrno>
#include <cstdint>

#include "guest/sandbox/preload/calls.h"
#include "guest/sandbox/preload/interface.h"
#include "guest/sandbox/preload/mappings.h"
#include "guest/sandbox/preload/pages.h"
#include "guest/sandbox/preload/system_call.h"

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
using Handler = void();
extern "C" [[gnu::weak, gnu::visibility("default")]] int __register_atfork(Handler*, Handler*,
                                                                           Handler*,
                                                                           void*);  // glibc.
extern "C" [[gnu::weak, gnu::visibility("default")]] int pthread_atfork(Handler*, Handler*,
                                                                        Handler*);

namespace gpukit::sandbox {
namespace {

// Whether the program has called NVIDIA's driver, and so may come to pin pages.
std::atomic<bool> uses_gpu = false;

[[gnu::constructor]] void WatchForks() {
  if (__register_atfork != nullptr) {
    __register_atfork(BeforeFork, AfterForkInParent, AfterForkInChild, nullptr);
  } else if (pthread_atfork != nullptr) {
    pthread_atfork(BeforeFork, AfterForkInParent, AfterForkInChild);
  }
}

}  // namespace

#pragma GCC visibility push(default)

// On x86-64 the callers of the variadic original pass these in the same registers.
extern "C" int ioctl(int fd, unsigned long request, void* argument) {
  const auto type = static_cast<char>(request >> 8);
  if (type == 'T') return static_cast<int>(SetErrno(SystemCall(SYS_ioctl, fd, request, argument)));
  const auto number = static_cast<uint32_t>(request);
  const bool may_be_nvidia =
      type == 'F' || number < 0x1000 || number >> 8 == 0x300000;  // Or UVM's.
  Lending lending;
  lending.range = {};
  lending.cookie = lending.run_count = 0;
  long result = 0;
  if (!may_be_nvidia || !CallThroughSlot(fd, number, argument, result, lending.range)) {
    result = TrappedCall(SYS_ioctl, fd, request, argument, kLibraryMark, &lending);
  }
  if (result == 0 && type == 'F') uses_gpu.store(true, std::memory_order_relaxed);
  if (result == -kWantsPages && lending.range.length != 0) {
    result = Lend(lending);
    if (result == 0) result = TrappedCall(SYS_ioctl, fd, request, argument, kLibraryMark, &lending);
    EndLending(lending, result == 0);
  }
  TakeBackUnpinned();
  return static_cast<int>(SetErrno(result));
}

extern "C" long mmap(uint64_t address, uint64_t length, int protection, int flags, int fd,
                     int64_t offset) {
  long result = -EINVAL;
  const bool of_a_file = (flags & (MAP_SHARED | MAP_ANONYMOUS)) == MAP_SHARED;
  if (of_a_file) {
    result = MapFile(address, length, protection, flags, fd, offset);
    if (offset != 0 && result == offset) return result;  // Managed memory, which is noted already.
  } else if (uses_gpu &&
             (flags & (MAP_TYPE | MAP_ANONYMOUS | MAP_HUGETLB)) == (MAP_SHARED | MAP_ANONYMOUS)) {
    result = MapShared(address, length, protection, flags);
  }
  if (!of_a_file && Failed(result))
    result = SystemCall(SYS_mmap, address, length, protection, flags, fd, offset);
  if ((flags & MAP_FIXED) != 0) NoteUnmapped(address, length);
  return SetErrno(result);
}

extern "C" [[gnu::alias("mmap")]] long mmap64(uint64_t, uint64_t, int, int, int, int64_t);

extern "C" int munmap(uint64_t address, uint64_t length) {
  const long result = SystemCall(SYS_munmap, address, length);
  if (result == 0) NoteUnmapped(address, length);
  return static_cast<int>(SetErrno(result));
}

extern "C" int madvise(uint64_t address, uint64_t length, int advice) {
  if (advice == MADV_DONTNEED || advice == MADV_DONTNEED_LOCKED || advice == MADV_FREE) {
    DiscardPinned(address, length);
  }
  return static_cast<int>(SetErrno(SystemCall(SYS_madvise, address, length, advice)));
}

// gcc's AddressSanitizer would not start behind a preloaded library.
extern "C" const char* __asan_default_options() { return "verify_asan_link_order=0"; }

#pragma GCC visibility pop

}  // namespace gpukit::sandbox
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
