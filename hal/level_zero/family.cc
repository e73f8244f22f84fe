#include "hal/level_zero/family.h"

namespace gpukit::level_zero {

bool Sample::Check(ze_result_t result) {
  lost_ |= result == ZE_RESULT_ERROR_DEVICE_LOST || result == ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET;
  asleep_ |= result == ZE_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE;
  denied_ |= result == ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS;
  return result == ZE_RESULT_SUCCESS;
}

void Sample::Add(Metric metric, RawValue value, std::string channel) {
  report_.readings.push_back({metric, Source::kLevelZero, std::move(value), std::move(channel)});
}

void Sample::AddFailure(Metric metric, ze_result_t result, std::string channel) {
  if (!IsUnsupported(result)) Add(metric, Missing{Explain(result)}, std::move(channel));
}

}  // namespace gpukit::level_zero
