#ifndef GPUKIT_HAL_LINUX_INTEL_PMU_H_
#define GPUKIT_HAL_LINUX_INTEL_PMU_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "hal/linux/cards.h"
#include "hal/report.h"
#include "platform/file.h"

namespace gpukit {

// The engine counters that i915, and xe from Linux 6.15, offer through perf. Engines of one class
// are averaged, and named as in the driver's fdinfo.
class IntelPmu {
 public:
  // Open xe counters keep the card awake, so they are let go when a whole interval saw no work,
  // and taken up again once `clock_runs`.
  void Read(const Directory& root, const Card& card, bool clock_runs, DeviceReport& report);

  // NotFound if the kernel has no such counters, PermissionDenied without CAP_PERFMON.
  absl::Status Open(const Directory& root, const Card& card);

 private:
  struct EngineClass {
    std::vector<Descriptor> busy;
    std::vector<Descriptor> total;  // xe counts ticks; i915 counts time, and has none.
  };

  std::map<std::string, EngineClass> classes_;
  absl::Status status_;
  bool tried_ = false;
  std::optional<uint64_t> last_work_;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_INTEL_PMU_H_
