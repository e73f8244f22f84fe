#ifndef GPUKIT_HAL_NVML_GPU_PROBE_H_
#define GPUKIT_HAL_NVML_GPU_PROBE_H_

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hal/backend.h"
#include "hal/idle_pause.h"
#include "hal/nvml/abi.h"
#include "hal/nvml/api.h"
#include "hal/nvml/gpm.h"
#include "hal/nvml/metrics.h"
#include "hal/nvml/nvml_backend.h"
#include "hal/nvml/session.h"
#include "hal/nvml/xid_watch.h"
#include "hal/report.h"
#include "hal/vendor_library/retry.h"
#include "platform/mutex.h"

namespace gpukit::nvml {

// The outcome of asking for a GPU's handle, which wakes the GPU and may block.
struct Opened {
  nvmlReturn_t result = NVML_ERROR_UNINITIALIZED;
  nvmlDevice_t device = nullptr;
  std::string address;  // Empty if unknown, as is `pci_id`.
  std::string pci_id;
  uint64_t start = 0;  // Of NVML, to which the handle belongs.

  std::string Reason() const;
};

Opened OpenByAddress(Session& session, const std::string& address);
Opened OpenByIndex(Session& session, uint32_t index);

// One GPU. It makes no call for a GPU that the OS says is suspended.
class GpuProbe : public Probe {
 public:
  // For a card that the OS lists.
  GpuProbe(std::shared_ptr<Session> session, const std::string& address);

  // For a GPU that only NVML may know. If `covered` has addresses, for which other probes exist,
  // this one reports nothing unless its GPU proves to be none of those.
  GpuProbe(std::shared_ptr<Session> session, uint32_t index, std::shared_future<Opened> opening,
           std::vector<std::string> covered);

  std::vector<DeviceReport> Describe() const override;
  std::vector<DeviceReport> Identify(bool uuids) override;
  std::vector<DeviceReport> Read() override;

  // What Read has learnt so far. These two may be called while it runs.
  std::string address() const;
  bool redundant() const;

 private:
  bool IsCovered(const Opened& opened) const;
  DeviceReport Blank(const Opened& opened) const;
  void Adopt(Opened opened);
  std::vector<DeviceReport> Visit(bool reads);
  void Reopen(uint64_t start);
  void Introduce();
  void ReadOpenGpu(DeviceReport& report);
  void NoteFailure(DeviceReport& report);

  const std::shared_ptr<Session> session_;
  const uint32_t index_ = 0;
  const std::vector<std::string> covered_;
  std::shared_future<Opened> opening_;
  Retry retry_;
  Opened opened_;
  uint64_t start_ = 0;  // Of NVML, to which `xids_` and `gpm_` belong.
  bool needs_recovery_ = false;
  std::string driver_version_;
  std::string name_;
  std::string uuid_;
  Known known_;
  XidWatch xids_;
  Gpm gpm_;
  IdlePause pause_;

  mutable Mutex mutex_;  // Never held during a call of NVML.
  std::string address_ GUARDED_BY(mutex_);
  bool redundant_ GUARDED_BY(mutex_) = false;
};

}  // namespace gpukit::nvml

#endif  // GPUKIT_HAL_NVML_GPU_PROBE_H_
