#ifndef GPUKIT_HAL_WINDOWS_NATIVE_PROCESS_NAMES_H_
#define GPUKIT_HAL_WINDOWS_NATIVE_PROCESS_NAMES_H_

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace gpukit::windows::native {

// Lists all processes rather than opening each, which an ordinary user may not do to dwm.exe. One
// list serves a whole sample. Thread-safe.
class ProcessNames {
 public:
  std::string Find(uint32_t pid);

 private:
  std::mutex mutex_;
  std::map<uint32_t, std::string> names_;
  std::chrono::steady_clock::time_point expiry_ = std::chrono::steady_clock::time_point::min();
};

}  // namespace gpukit::windows::native

#endif  // GPUKIT_HAL_WINDOWS_NATIVE_PROCESS_NAMES_H_
