#ifndef GPUKIT_HAL_LEVEL_ZERO_GPU_PROBE_H_
#define GPUKIT_HAL_LEVEL_ZERO_GPU_PROBE_H_

#include <atomic>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "hal/backend.h"
#include "hal/level_zero/abi.h"
#include "hal/level_zero/family.h"
#include "hal/level_zero/loader.h"
#include "hal/report.h"
#include "hal/vendor_library/cards.h"

namespace gpukit::level_zero {

// What a device handle stands for.
struct Introduction {
  Identity identity;      // Without an id if Sysman does not tell the PCI address.
  bool is_gpu = true;     // Intel's NPUs are behind the same loader.
  bool complete = false;  // False if the GPU was not awake to be asked about itself.
};

// May block. Asks a suspended GPU for nothing but its address.
Introduction Introduce(const Api& api, Handle device, const CardWatch& cards);

// One device handle, for as long as it is good.
class GpuProbe : public Probe {
 public:
  GpuProbe(std::shared_ptr<const Loader> loader, CardWatch cards, Handle device, int ordinal,
           std::shared_future<Introduction> introducing);

  std::vector<DeviceReport> Describe() const override;
  std::vector<DeviceReport> Read() override;

  // These may be called while Read runs. A probe that has lost its GPU calls the driver no more.
  Handle device() const { return device_; }
  bool lost() const { return lost_; }
  bool denied() const { return denied_; }

 private:
  DeviceReport Blank(const Introduction& introduction) const;
  void ReadSensors(DeviceReport& report);

  const std::shared_ptr<const Loader> loader_;
  const CardWatch cards_;
  Handle const device_;
  const int ordinal_;
  std::shared_future<Introduction> introducing_;
  Introduction introduction_;
  std::vector<Family> families_;  // Empty until the handles are enumerated.
  std::atomic<bool> lost_ = false;
  std::atomic<bool> denied_ = false;
};

}  // namespace gpukit::level_zero

#endif  // GPUKIT_HAL_LEVEL_ZERO_GPU_PROBE_H_
