#include <cstdint>
#include <vector>

#include "hal/level_zero/family.h"
#include "hal/vendor_library/readings.h"

namespace gpukit::level_zero {
namespace {

void Read(const Api& api, const Sensors<zes_fan_properties_t>& fans, Metric metric, uint32_t unit,
          Sample& sample) {
  std::vector<RawValue> speeds;
  bool supported = false;
  for (const auto& [handle, properties, name] : fans.found) {
    int32_t speed = -1;
    // A driver that names no unit may still answer.
    const bool has_unit =
        properties.supportedUnits == 0 || (properties.supportedUnits >> unit & 1) != 0;
    const ze_result_t result =
        has_unit ? api.zesFanGetState(handle, unit, &speed) : ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    supported |= !IsUnsupported(result);
    if (!sample.Check(result)) {
      speeds.emplace_back(Missing{Explain(result)});
    } else if (speed < 0) {
      speeds.emplace_back(Missing{"Level Zero cannot measure this fan"});
    } else {
      speeds.emplace_back(static_cast<double>(speed));
    }
  }
  if (supported) OfferFans(metric, Source::kLevelZero, speeds, sample.report().readings);
  if (fans.found.empty()) fans.Excuse(sample, {metric});
}

}  // namespace

Family FindFans(const Api& api, Handle device, Sample& sample) {
  const auto fans = FindSensors<zes_fan_properties_t>(device, api.zesDeviceEnumFans,
                                                      api.zesFanGetProperties, sample);
  return [&api, fans](Sample& next) {
    Read(api, fans, Metric::kFanRpm, ZES_FAN_SPEED_UNITS_RPM, next);
    Read(api, fans, Metric::kFanPercent, ZES_FAN_SPEED_UNITS_PERCENT, next);
  };
}

}  // namespace gpukit::level_zero
