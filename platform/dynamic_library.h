#ifndef GPUKIT_PLATFORM_DYNAMIC_LIBRARY_H_
#define GPUKIT_PLATFORM_DYNAMIC_LIBRARY_H_

#include <string>

#include "absl/status/statusor.h"

namespace gpukit {

// A library opened at run time. It is not closed unasked, since vendors' libraries leave threads
// and exit handlers behind. Copyable and thread-safe.
class DynamicLibrary {
 public:
  // False in the fully static build, where Open always fails.
  static bool Supported();

  // Takes a path, or a file name for the system's search; on Windows that leaves out the working
  // folder. Fails with NotFound, giving the loader's reason.
  static absl::StatusOr<DynamicLibrary> Open(const std::string& name);

  // Sets `function` to the symbol, or to null if there is none, and returns whether there is.
  template <typename Function>
  bool Find(const char* symbol, Function*& function) const {
    function = reinterpret_cast<Function*>(Address(symbol));
    return function != nullptr;
  }

  // Undoes one Open, so that the next may load another file. No copy may be used afterwards.
  void Close() const;

 private:
  explicit DynamicLibrary(void* handle) : handle_(handle) {}

  void* Address(const char* symbol) const;

  void* handle_;
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_DYNAMIC_LIBRARY_H_
