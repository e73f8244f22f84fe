// System calls with no C library in between. Failures are negative errnos.

#ifndef GPUKIT_GUEST_SANDBOX_PRELOAD_SYSTEM_CALL_H_
#define GPUKIT_GUEST_SANDBOX_PRELOAD_SYSTEM_CALL_H_

#include <sys/syscall.h>  // IWYU pragma: export

#include <cerrno>
#include <cstdint>

namespace gpukit::sandbox {

// It leaves no argument behind in a register, for a later call to be misread by.
inline long SystemCall(long number, auto... arguments) {
  const long words[6] = {(long)arguments...};  // NOLINT(google-readability-casting): pointers too.
  asm volatile(
      "mov 24(%1), %%r10; mov 32(%1), %%r8; mov 40(%1), %%r9; syscall; xor %%r10d, %%r10d; xor "
      "%%r9d, %%r9d"
      : "+a"(number)
      : "r"(words), "D"(words[0]), "S"(words[1]), "d"(words[2])
      : "rcx", "r8", "r9", "r10", "r11", "cc", "memory");
  return number;
}

// For a call that may be trapped, and that no signal would interrupt otherwise. One does while the
// launcher has not yet taken the call.
inline long TrappedCall(long number, auto... arguments) {
  long result = 0;
  do {
    result = SystemCall(number, arguments...);
  } while (result == -EINTR);
  return result;
}

inline bool Failed(long result) { return result < 0 && result > -4096; }

// As the C library returns it.
inline long SetErrno(long result) {
  if (!Failed(result)) return result;
  errno = static_cast<int>(-result);
  return -1;
}

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PRELOAD_SYSTEM_CALL_H_
