#ifndef GPUKIT_HAL_LINUX_CARD_PROBE_H_
#define GPUKIT_HAL_LINUX_CARD_PROBE_H_

#include <optional>
#include <string>
#include <vector>

#include "hal/backend.h"
#include "hal/idle_pause.h"
#include "hal/linux/amdgpu.h"
#include "hal/linux/cards.h"
#include "hal/linux/hwmon.h"
#include "hal/linux/intel_pmu.h"
#include "hal/linux/kept_files.h"
#include "platform/file.h"

namespace gpukit {

// Reads one card, whatever its driver.
class CardProbe : public Probe {
 public:
  // `name` may be empty, and `observer` null.
  CardProbe(std::string root, const Directory::Observer* observer, Card card, std::string name);

  const Card& card() const { return card_; }

  std::vector<DeviceReport> Describe() const override;
  std::vector<DeviceReport> Read() override;

 private:
  DeviceReport ReadAfresh();
  void ReadIntel(const Directory& root, const Directory& device, DeviceReport& report);

  const std::string root_;
  const Directory::Observer* const observer_;
  const Card card_;
  Identity identity_;
  bool described_ = false;  // Whether the details that need an awake card have been read.
  std::optional<std::string> link_folder_;  // This and `most_lanes_` are among those details.
  std::optional<uint64_t> most_lanes_;
  KeptFiles files_;
  Hwmon hwmon_;
  IntelPmu pmu_;
  Amdgpu amdgpu_;
  IdlePause pause_;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_CARD_PROBE_H_
