// A VM's RAM, whose pages the driver pins. However scattered they are, they cost the worker
// mappings only during the call that pins them.

#ifndef GPUKIT_BROKER_WORKER_VM_RAM_H_
#define GPUKIT_BROKER_WORKER_VM_RAM_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "broker/engine/engine.h"
#include "broker/wire/protocol.h"
#include "hal/rm/driver.h"
#include "platform/file.h"

namespace gpukit::broker {

// Thread-safe.
class VmRam : public std::enable_shared_from_this<VmRam> {
 public:
  // `low_bytes` of the file start at guest-physical 0, and the rest at 4 GiB.
  VmRam(Descriptor file, uint64_t low_bytes);
  VmRam(const VmRam&) = delete;
  VmRam& operator=(const VmRam&) = delete;
  ~VmRam();

  uint64_t size() const { return all_.size(); }

  // For guest-physical `runs`. `on_end` is called once, when the result is gone or if there is
  // none.
  absl::StatusOr<std::shared_ptr<const GuestPages>> Pages(std::vector<gpukit_run> runs,
                                                          rm::Driver& driver,
                                                          std::function<void()> on_end) const;

 private:
  class Scattered;

  const Descriptor file_;
  const uint64_t low_bytes_;
  std::span<uint8_t> all_;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_VM_RAM_H_
