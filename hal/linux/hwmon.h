#ifndef GPUKIT_HAL_LINUX_HWMON_H_
#define GPUKIT_HAL_LINUX_HWMON_H_

#include <cstdint>
#include <string>
#include <vector>

#include "hal/linux/kept_files.h"
#include "hal/report.h"
#include "platform/file.h"

namespace gpukit {

// A device's hwmon sensors, told apart by their labels, never by their numbers.
class Hwmon {
 public:
  // `device` is the device's folder in sysfs.
  void Read(KeptFiles& device, DeviceReport& report);

 private:
  struct Channel {
    std::string stem;                // "hwmon/hwmon3/temp1".
    std::string type;                // "temp".
    std::string label;               // In lower case; may be empty.
    std::vector<std::string> items;  // Of its files: "input", "cap".
  };

  // One file, and the metric that it gives. Where several give the same, the first good one counts.
  struct Tap {
    Metric metric;
    std::string path;
    double divisor;
    std::string channel;
  };

  static std::vector<Channel> ListChannels(KeptFiles& device);
  void Plan(KeptFiles& device);
  void ReadFans(KeptFiles& device, DeviceReport& report) const;
  void ReadEnergy(KeptFiles& device, DeviceReport& report) const;

  uint64_t planned_for_ = 0;  // A generation of the device's files.
  std::vector<Tap> taps_;
  std::vector<Tap> fans_;
  std::vector<Tap> energy_;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_HWMON_H_
