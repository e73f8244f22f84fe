#ifndef GPUKIT_HAL_VENDOR_LIBRARY_OPTIONAL_FUNCTION_H_
#define GPUKIT_HAL_VENDOR_LIBRARY_OPTIONAL_FUNCTION_H_

#include <atomic>
#include <cstdint>

#include "platform/dynamic_library.h"

namespace gpukit {

// A function that a library may lack. Calling it then returns `kAbsent`, so that a missing symbol
// takes the same path as an unsupported call. Thread-safe.
template <auto kAbsent, typename... Args>
class OptionalFunction {
 public:
  using Result = decltype(kAbsent);

  OptionalFunction(const DynamicLibrary& library, const char* symbol,
                   std::atomic<uint64_t>* calls = nullptr)
      : calls_(calls) {
    library.Find(symbol, function_);
  }

  bool exists() const { return function_ != nullptr; }
  Result operator()(Args... args) const {
    if (!exists()) return kAbsent;
    const Result result = function_(args...);
    if (calls_ != nullptr) calls_->fetch_add(1, std::memory_order_relaxed);
    return result;
  }

 private:
  Result (*function_)(Args...) = nullptr;
  std::atomic<uint64_t>* calls_;  // Counts those that have returned.
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_VENDOR_LIBRARY_OPTIONAL_FUNCTION_H_
