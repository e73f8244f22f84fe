// NVIDIA's Xid errors in the kernel's log, which also has those from before gpukit started.

#ifndef GPUKIT_HAL_LINUX_KERNEL_LOG_H_
#define GPUKIT_HAL_LINUX_KERNEL_LOG_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hal/backend.h"
#include "hal/xid_tally.h"
#include "platform/file.h"

namespace gpukit {

// Takes in one record of /dev/kmsg. The tallies are by PCI address.
void TallyRecord(std::string_view record, std::map<std::string, XidTally>& tallies);

// Reports nothing where the log cannot be read, which as a rule takes root.
class KernelLogProbe : public Probe {
 public:
  KernelLogProbe(std::string root, std::vector<std::string> ids)
      : root_(std::move(root)), ids_(std::move(ids)) {}

  const std::vector<std::string>& ids() const { return ids_; }

  std::vector<DeviceReport> Describe() const override { return {}; }
  std::vector<DeviceReport> Read() override;

 private:
  const std::string root_;
  const std::vector<std::string> ids_;
  std::optional<Descriptor> log_;
  std::string unread_;
  std::map<std::string, XidTally> tallies_;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_KERNEL_LOG_H_
