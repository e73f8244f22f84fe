#ifndef GPUKIT_HAL_NVML_XID_WATCH_H_
#define GPUKIT_HAL_NVML_XID_WATCH_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "hal/nvml/abi.h"
#include "hal/nvml/api.h"
#include "hal/report.h"

namespace gpukit::nvml {

// Counts one GPU's Xid errors. It has no destructor, because a call into a hung driver would keep
// gpukit from exiting; its owner lives as long as NVML stays initialised. Not thread-safe.
class XidWatch {
 public:
  // Listens to `device` instead of the handle before. The count carries on.
  void Watch(const Api& api, nvmlDevice_t device);

  // Takes in the errors that have come since the last call, without waiting for any.
  void Read(const Api& api, std::vector<Reading>& readings);

  std::optional<uint64_t> last() const { return last_; }

 private:
  nvmlEventSet_t set_ = nullptr;
  nvmlReturn_t state_ = NVML_ERROR_UNINITIALIZED;
  uint64_t count_ = 0;
  std::optional<uint64_t> last_;
};

}  // namespace gpukit::nvml

#endif  // GPUKIT_HAL_NVML_XID_WATCH_H_
