#ifndef GPUKIT_PLATFORM_CLOCK_H_
#define GPUKIT_PLATFORM_CLOCK_H_

#include <chrono>
#include <cstdint>

namespace gpukit {

// Never steps back.
inline int64_t MonotonicNanos() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(now).count();
}

inline int64_t UnixMillis() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_CLOCK_H_
