#ifndef GPUKIT_HAL_VENDOR_LIBRARY_RETRY_H_
#define GPUKIT_HAL_VENDOR_LIBRARY_RETRY_H_

#include <chrono>

namespace gpukit {

inline constexpr std::chrono::milliseconds kRetryPeriod = std::chrono::seconds(10);

// Keeps a costly step that fails from being repeated for every sample. Not thread-safe.
class Retry {
 public:
  explicit Retry(std::chrono::milliseconds period) : period_(period) {}

  bool Due() const { return std::chrono::steady_clock::now() >= next_; }
  void Postpone() { next_ = std::chrono::steady_clock::now() + period_; }

 private:
  std::chrono::milliseconds period_;
  std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::time_point::min();
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_VENDOR_LIBRARY_RETRY_H_
