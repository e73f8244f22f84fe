#ifndef GPUKIT_HAL_DARWIN_IO_REPORT_H_
#define GPUKIT_HAL_DARWIN_IO_REPORT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hal/darwin/registry.h"
#include "hal/report.h"

namespace gpukit::darwin {

// The energy, power and clock of Apple Silicon's GPU, from the private IOReport library, which
// needs no root. Not thread-safe.
class IoReport {
 public:
  explicit IoReport(std::shared_ptr<const Api> api);

  void Read(DeviceReport& report);

 private:
  struct Subscription {
    std::shared_ptr<const void> channels;
    std::shared_ptr<const void> handle;
  };

  Subscription Subscribe(const char* group, const char* subgroup) const;
  // The channel of this name in a new sample.
  Properties Sample(const Subscription& subscription, const std::string& name) const;
  void ReadEnergy(DeviceReport& report) const;
  RawValue Clock();

  const std::shared_ptr<const Api> api_;
  Subscription energy_;
  Subscription states_;
  std::vector<uint32_t> megahertz_;  // Of each state in which the GPU is on.
  std::optional<uint64_t> active_ticks_;
};

}  // namespace gpukit::darwin

#endif  // GPUKIT_HAL_DARWIN_IO_REPORT_H_
