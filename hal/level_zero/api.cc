#include "hal/level_zero/api.h"

#include <cstdio>

namespace gpukit::level_zero {

std::string Explain(ze_result_t result) {
  switch (result) {
    case ZE_RESULT_ERROR_DEVICE_LOST:
      return "Level Zero has lost the GPU";
    case ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET:
      return "Level Zero says that the GPU needs a reset";
    case ZE_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE:
      return "the GPU is in a low power state";
    case ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS:
      return "Level Zero denies this user access";
    case ZE_RESULT_ERROR_UNINITIALIZED:
      return "Level Zero has no driver for it";
    case ZE_RESULT_ERROR_UNSUPPORTED_FEATURE:
      return "Level Zero does not support it";
    default:
      char text[64];
      std::snprintf(text, sizeof(text), "Level Zero failed with error 0x%x", result);
      return text;
  }
}

}  // namespace gpukit::level_zero
