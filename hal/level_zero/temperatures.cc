#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "hal/level_zero/family.h"
#include "hal/vendor_library/readings.h"

namespace gpukit::level_zero {
namespace {

// The sensors of minima have no name, and so are left out.
std::string SensorName(const zes_temp_properties_t& properties) {
  switch (properties.type) {
    case ZES_TEMP_SENSORS_GLOBAL:
      return "global";
    case ZES_TEMP_SENSORS_GPU:
      return "gpu";
    case ZES_TEMP_SENSORS_MEMORY:
      return "memory";
    case ZES_TEMP_SENSORS_GPU_BOARD:
      return "board";
    case ZES_TEMP_SENSORS_VOLTAGE_REGULATOR:
      return "voltage_regulator";
    default:
      return "";
  }
}

void Read(const Api& api, const Sensors<zes_temp_properties_t>& sensors, Sample& sample) {
  std::map<uint32_t, std::vector<RawValue>> by_type;
  for (const auto& [handle, properties, name] : sensors.found) {
    double celsius = 0;
    const ze_result_t result = api.zesTemperatureGetState(handle, &celsius);
    if (IsUnsupported(result)) continue;
    const RawValue value = sample.Check(result) ? RawValue(celsius) : Missing{Explain(result)};
    by_type[properties.type].push_back(value);
    // The only sensor of the GPU or of its memory would just repeat the metric.
    if (name == "gpu" || name == "memory") continue;
    const bool of_memory = properties.type == ZES_TEMP_SENSORS_MEMORY;
    sample.Add(of_memory ? Metric::kMemoryTemperature : Metric::kTemperature, value, name);
  }
  const auto offer = [&](Metric metric, uint32_t type) {
    OfferHighest(metric, Source::kLevelZero, by_type[type], sample.report().readings);
  };
  // The global sensor is the hottest of all, which may be the memory's.
  offer(Metric::kTemperature, ZES_TEMP_SENSORS_GPU);
  offer(Metric::kTemperature, ZES_TEMP_SENSORS_GLOBAL);
  offer(Metric::kMemoryTemperature, ZES_TEMP_SENSORS_MEMORY);
  if (sensors.found.empty()) sensors.Excuse(sample, {Metric::kTemperature});
}

}  // namespace

Family FindTemperatures(const Api& api, Handle device, Sample& sample) {
  auto sensors = FindSensors<zes_temp_properties_t>(device, api.zesDeviceEnumTemperatureSensors,
                                                    api.zesTemperatureGetProperties, sample);
  sensors.KeepNamed(SensorName);
  return [&api, sensors](Sample& next) { Read(api, sensors, next); };
}

}  // namespace gpukit::level_zero
