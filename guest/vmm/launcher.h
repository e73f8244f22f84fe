// Starts the VMM under ptrace. Its system calls are followed only until the VM is built, but its
// main thread and the placer stay traced, so that the kernel kills both if the launcher dies.

#ifndef GPUKIT_GUEST_VMM_LAUNCHER_H_
#define GPUKIT_GUEST_VMM_LAUNCHER_H_

#include <sys/types.h>

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "guest/vmm/boot.h"

namespace gpukit::vmm {

// Returns the exit status of the command or of the VMM, whichever ends last. `on_ready` is called
// at most once, before there is a second thread: when the VM is built, or awaits requests.
absl::StatusOr<int> Launch(const std::string& broker, std::shared_ptr<Boot> boot,
                           std::function<void()> on_ready);

// A child's exit status, as a shell gives it.
int AwaitExit(pid_t child);

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_LAUNCHER_H_
