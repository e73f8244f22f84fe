// The placer: a process that shares the VMM's memory, and maps there what the launcher sends it.
// It is a process and no thread, so the VMM's seccomp filters do not bind it, nor its own the VMM.

#ifndef GPUKIT_GUEST_VMM_PLACER_H_
#define GPUKIT_GUEST_VMM_PLACER_H_

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "guest/vmm/system_call.h"
#include "platform/file.h"

namespace gpukit::vmm {

class Placer {
 public:
  // The caller then ends the VMM's own call. The placer stays traced.
  static absl::StatusOr<std::shared_ptr<Placer>> Start(SystemCall& vmm);

  Placer(pid_t vmm, pid_t process, Descriptor socket)
      : vmm_(vmm), process_(process), socket_(std::move(socket)) {}

  pid_t vmm() const { return vmm_; }
  pid_t process() const { return process_; }

  // Replaces that range of the VMM's memory with pages of `file`, or with -1 by plain memory.
  // Returns 0 or an errno. One thread at a time.
  int Map(uint64_t address, uint64_t length, int file = -1, uint64_t offset = 0) const;

  // The placer ends, as it also does with this object.
  void Stop() const;

 private:
  const pid_t vmm_;
  const pid_t process_;
  const Descriptor socket_;
};

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_PLACER_H_
