#ifndef GPUKIT_HAL_VENDOR_LIBRARY_OPTIONAL_FUNCTION_H_
#define GPUKIT_HAL_VENDOR_LIBRARY_OPTIONAL_FUNCTION_H_

#include "platform/dynamic_library.h"

namespace gpukit {

// A function that a library may lack. Calling it then returns `kAbsent`, so that a missing symbol
// takes the same path as an unsupported call. Thread-safe.
template <auto kAbsent, typename... Args>
class OptionalFunction {
 public:
  using Result = decltype(kAbsent);

  OptionalFunction(const DynamicLibrary& library, const char* symbol) {
    library.Find(symbol, function_);
  }

  bool exists() const { return function_ != nullptr; }
  Result operator()(Args... args) const { return exists() ? function_(args...) : kAbsent; }

 private:
  Result (*function_)(Args...) = nullptr;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_VENDOR_LIBRARY_OPTIONAL_FUNCTION_H_
