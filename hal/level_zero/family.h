// Sysman sorts a GPU's sensors into families, each with its own three calls: list the handles,
// describe one, read one. A family that fails leaves the others alone.

#ifndef GPUKIT_HAL_LEVEL_ZERO_FAMILY_H_
#define GPUKIT_HAL_LEVEL_ZERO_FAMILY_H_

#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "hal/level_zero/abi.h"
#include "hal/level_zero/api.h"
#include "hal/metric.h"
#include "hal/report.h"

namespace gpukit::level_zero {

// Collects what one reading of a GPU yields.
class Sample {
 public:
  explicit Sample(DeviceReport& report) : report_(report) {}

  // Whether a call succeeded. Every result passes through here, so that a lost GPU is noticed.
  bool Check(ze_result_t result);

  void Add(Metric metric, RawValue value, std::string channel = "");

  // Says why a value is missing, unless the driver just has no such sensor: another source's
  // reason is then the more useful one.
  void AddFailure(Metric metric, ze_result_t result, std::string channel = "");

  DeviceReport& report() { return report_; }
  bool lost() const { return lost_; }
  bool asleep() const { return asleep_; }
  bool denied() const { return denied_; }

 private:
  DeviceReport& report_;
  bool lost_ = false;
  bool asleep_ = false;
  bool denied_ = false;
};

// Reads the handles that were found when it was made. `api` must outlive it.
using Family = std::function<void(Sample&)>;

Family FindTemperatures(const Api& api, Handle device, Sample& sample);
Family FindPower(const Api& api, Handle device, Sample& sample);
Family FindMemory(const Api& api, Handle device, Sample& sample);
Family FindEngines(const Api& api, Handle device, Sample& sample);
Family FindClocks(const Api& api, Handle device, Sample& sample);
Family FindFans(const Api& api, Handle device, Sample& sample);

template <typename Properties>
struct Sensor {
  Handle handle = nullptr;
  Properties properties = {};
  std::string name;
};

template <typename Properties>
struct Sensors {
  std::vector<Sensor<Properties>> found;
  ze_result_t failure = ZE_RESULT_SUCCESS;  // Why any are left out.

  // Call when the family has no sensor to offer for `metrics`.
  void Excuse(Sample& sample, std::initializer_list<Metric> metrics) const {
    if (failure == ZE_RESULT_SUCCESS) return;
    for (const Metric metric : metrics) sample.AddFailure(metric, failure);
  }

  // Drops the sensors for which `name_of` has no name, and numbers those that share one.
  template <typename NameOf>
  void KeepNamed(const NameOf& name_of) {
    std::map<std::string, int> total;
    for (Sensor<Properties>& sensor : found) ++total[sensor.name = name_of(sensor.properties)];
    std::erase_if(found, [](const Sensor<Properties>& sensor) { return sensor.name.empty(); });
    std::map<std::string, int> seen;
    for (Sensor<Properties>& sensor : found) {
      if (total[sensor.name] > 1) sensor.name += "_" + std::to_string(seen[sensor.name]++);
    }
  }
};

template <typename Properties, typename Enumerate, typename Describe>
Sensors<Properties> FindSensors(Handle device, const Enumerate& enumerate, const Describe& describe,
                                Sample& sample) {
  Sensors<Properties> sensors;
  std::vector<Handle> handles;
  sensors.failure = ListHandles(handles, enumerate, device);
  sample.Check(sensors.failure);
  for (Handle handle : handles) {
    Sensor<Properties> sensor = {handle};
    const ze_result_t result = describe(handle, &sensor.properties);
    if (sample.Check(result)) {
      sensors.found.push_back(std::move(sensor));
    } else {
      sensors.failure = result;
    }
  }
  return sensors;
}

}  // namespace gpukit::level_zero

#endif  // GPUKIT_HAL_LEVEL_ZERO_FAMILY_H_
