// The C library's open and stat, so that only calls on NVIDIA's nodes are trapped. The others then
// run at the kernel's speed, and no signal interrupts them.

#include <asm/fcntl.h>
#include <linux/fcntl.h>

#include <cerrno>

#include "guest/sandbox/preload/calls.h"
#include "guest/sandbox/preload/interface.h"
#include "guest/sandbox/preload/system_call.h"

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" [[gnu::weak, gnu::visibility("default")]] int __open64(const char*, int, ...);  // glibc.

namespace gpukit::sandbox {
namespace {

// For the launcher's hint, should the program fail. Returns `result`.
int Noted(int result, int folder, const char* path, bool for_writing) {
  const bool is_miss = errno == ENOENT || errno == EACCES || errno == EROFS;
  if (result >= 0 || !is_miss || (path[0] != '/' && folder != AT_FDCWD) ||
      __builtin_strncmp(path, "/usr/", 5) == 0 ||
      __builtin_strlen(path) >= sizeof(Shared::Miss::path)) {
    return result;
  }
  if (Shared* const shared = SharedMemory()) {
    Shared::Miss& miss = shared->misses[shared->miss_count++ % Shared::kMisses];
    miss.for_writing = for_writing ? 1 : 0;
    __builtin_strcpy(miss.path, path);
  }
  return result;
}

int PathCall(long number, int folder, const char* path, auto third, auto fourth,
             void* fifth = nullptr) {
  const bool plain = path == nullptr || __builtin_strstr(path, "nvidia") == nullptr;
  const auto result = static_cast<int>(
      SetErrno(plain ? SystemCall(number, folder, path, third, fourth, fifth, kPlainPathMark)
                     : TrappedCall(number, folder, path, third, fourth, fifth)));
  // NOLINTNEXTLINE(google-readability-casting): it may be a pointer.
  return Noted(result, folder, path, number == SYS_openat && ((long)third & O_ACCMODE) != O_RDONLY);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int openat(int folder, const char* path, int flags, unsigned mode) {
  return PathCall(SYS_openat, folder, path, flags, mode);
}

// The C library's own can be cancelled while it waits for a pipe's other end.
int open(const char* path, int flags, unsigned mode) {
  if ((flags & O_RDWR) == 0 && __open64 != nullptr) {
    return Noted(__open64(path, flags, mode), AT_FDCWD, path, (flags & O_WRONLY) != 0);
  }
  return PathCall(SYS_openat, AT_FDCWD, path, flags, mode);
}

int __open_2(const char* path, int flags) { return open(path, flags, 0); }

int fstatat(int folder, const char* path, void* status, int flags) {
  return PathCall(SYS_newfstatat, folder, path, status, flags);
}

int stat(const char* path, void* status) {
  return PathCall(SYS_newfstatat, AT_FDCWD, path, status, 0);
}

int lstat(const char* path, void* status) {
  return PathCall(SYS_newfstatat, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

int statx(int folder, const char* path, int flags, unsigned mask, void* status) {
  return PathCall(__NR_statx, folder, path, flags, mask, status);
}

// What programs for glibc before 2.33 call.
int __xstat(int /*version*/, const char* path, void* status) { return stat(path, status); }
int __lxstat(int /*version*/, const char* path, void* status) { return lstat(path, status); }
int __fxstatat(int /*version*/, int folder, const char* path, void* status, int flags) {
  return fstatat(folder, path, status, flags);
}

[[gnu::alias("openat")]] decltype(openat) openat64;
[[gnu::alias("open")]] decltype(open) open64;
[[gnu::alias("__open_2")]] decltype(__open_2) __open64_2;
[[gnu::alias("fstatat")]] decltype(fstatat) fstatat64;
[[gnu::alias("stat")]] decltype(stat) stat64;
[[gnu::alias("lstat")]] decltype(lstat) lstat64;
[[gnu::alias("__xstat")]] decltype(__xstat) __xstat64;
[[gnu::alias("__lxstat")]] decltype(__lxstat) __lxstat64;
[[gnu::alias("__fxstatat")]] decltype(__fxstatat) __fxstatat64;
}
#pragma GCC visibility pop

}  // namespace gpukit::sandbox
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
