#ifndef GPUKIT_HAL_WINDOWS_NATIVE_PROCESS_NAMES_H_
#define GPUKIT_HAL_WINDOWS_NATIVE_PROCESS_NAMES_H_

#include <chrono>
#include <cstdint>
#include <map>
#include <string>

#include "platform/mutex.h"

namespace gpukit::windows::native {

// Lists all processes rather than opening each, which an ordinary user may not do to dwm.exe. One
// list serves a whole sample. Thread-safe.
class ProcessNames {
 public:
  std::string Find(uint32_t pid);

 private:
  Mutex mutex_;
  std::map<uint32_t, std::string> names_ GUARDED_BY(mutex_);
  std::chrono::steady_clock::time_point expiry_ GUARDED_BY(mutex_) =
      std::chrono::steady_clock::time_point::min();
};

}  // namespace gpukit::windows::native

#endif  // GPUKIT_HAL_WINDOWS_NATIVE_PROCESS_NAMES_H_
