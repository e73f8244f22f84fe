#ifndef GPUKIT_HAL_NVML_XID_WATCH_H_
#define GPUKIT_HAL_NVML_XID_WATCH_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "hal/nvml/abi.h"
#include "hal/nvml/session.h"
#include "hal/report.h"
#include "hal/xid_tally.h"

namespace gpukit::nvml {

// Counts one GPU's Xid errors. It has no destructor, because a call into a hung driver would keep
// gpukit from exiting. Not thread-safe.
class XidWatch {
 public:
  // The GPU has a new handle, also of a new start of NVML. The count carries on.
  void Renew(Session& session, bool new_start);

  // Takes in the errors that have come since the last call, without waiting for any.
  void Read(Session& session, nvmlDevice_t device, std::vector<Reading>& readings);

  XidTally& tally() { return tally_; }

 private:
  void Listen(Session& session, nvmlDevice_t device);

  nvmlEventSet_t set_ = nullptr;
  nvmlReturn_t state_ = NVML_ERROR_UNINITIALIZED;
  bool has_watched_ = false;
  XidTally tally_;
};

}  // namespace gpukit::nvml

#endif  // GPUKIT_HAL_NVML_XID_WATCH_H_
