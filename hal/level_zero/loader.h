#ifndef GPUKIT_HAL_LEVEL_ZERO_LOADER_H_
#define GPUKIT_HAL_LEVEL_ZERO_LOADER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/level_zero/abi.h"
#include "hal/level_zero/api.h"

namespace gpukit::level_zero {

// Sysman, started in one of its two ways. Real drivers crash on a handle from the other way, so
// only this class makes device handles. Thread-safe.
class Loader {
 public:
  // Tries zesInit, and then, if `allow_legacy`, zeInit. Starting opens every Intel GPU. Fails with
  // NotFound if there is no driver or no way to start it.
  static absl::StatusOr<std::shared_ptr<const Loader>> Start(const DynamicLibrary& library,
                                                             bool allow_legacy);

  Loader(const Api& api, bool legacy) : api_(api), legacy_(legacy) {}

  const Api& api() const { return api_; }
  bool legacy() const { return legacy_; }

  // At most kMostHandles, of all drivers together. Fails only if it finds none.
  absl::StatusOr<std::vector<Handle>> ListDevices() const;

 private:
  Api api_;
  bool legacy_;
};

}  // namespace gpukit::level_zero

#endif  // GPUKIT_HAL_LEVEL_ZERO_LOADER_H_
