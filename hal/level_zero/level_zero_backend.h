// Intel GPUs through Level Zero Sysman, which is opened at run time.
// docs/reference/sources/level-zero.md lists what it reads.

#ifndef GPUKIT_HAL_LEVEL_ZERO_LEVEL_ZERO_BACKEND_H_
#define GPUKIT_HAL_LEVEL_ZERO_LEVEL_ZERO_BACKEND_H_

#include <chrono>
#include <memory>
#include <string>

#include "hal/backend.h"
#include "hal/vendor_library/cards.h"
#include "hal/vendor_library/retry.h"

namespace gpukit {

// All are optional.
struct LevelZeroOptions {
  std::string library;  // A path or a file name; the OS's usual names if empty.
  // Whether ZES_ENABLE_SYSMAN was 1 before any thread started, which loaders without zesInit need.
  // The back end itself never touches the environment.
  bool allow_legacy_start = false;
  CardWatch cards;  // Intel's cards.
  // How soon the devices are enumerated again while one stays lost.
  std::chrono::milliseconds retry_period = kRetryPeriod;
};

// The loader is opened once, and started by the first discovery that finds a card awake. Make one
// such back end in a process.
std::shared_ptr<Backend> MakeLevelZeroBackend(LevelZeroOptions options);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LEVEL_ZERO_LEVEL_ZERO_BACKEND_H_
