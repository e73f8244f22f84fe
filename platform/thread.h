#ifndef GPUKIT_PLATFORM_THREAD_H_
#define GPUKIT_PLATFORM_THREAD_H_

#include <functional>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

namespace gpukit {

// Nothing if the system has no more threads to give.
inline std::optional<std::thread> TryThread(std::function<void()> work) {
  try {
    return std::thread(std::move(work));
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_THREAD_H_
