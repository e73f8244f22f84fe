// The processes that the supervisor starts to call the driver.

#ifndef GPUKIT_BROKER_WORKER_CONFINED_PROCESS_H_
#define GPUKIT_BROKER_WORKER_CONFINED_PROCESS_H_

#include <sys/types.h>

#include <functional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/driver.h"
#include "platform/file.h"

namespace gpukit::broker {

struct ConfinedProcess {
  pid_t pid = -1;
  Descriptor socket{-1};  // For packets.
};

// Forks, so the caller has one thread, and the child dies with that thread. Returns once the child
// is confined to `gpus`. It then runs `serve` with the other end of the socket, and exits.
absl::StatusOr<ConfinedProcess> StartConfined(const std::string& name, const rm::Abi& abi,
                                              std::span<const rm::GpuInfo> gpus,
                                              const std::function<void(int socket)>& serve);

// A worker's confinement cannot be widened. So for a GPU that is granted later, a process of its
// own opens the device file, until the returned socket is closed.
absl::StatusOr<Descriptor> StartOpener(rm::Driver& driver, const rm::Abi& abi,
                                       const rm::GpuInfo& gpu);

// The worker's end: as Driver::Open. Thread-safe.
std::function<int()> OpenerAt(Descriptor socket);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_CONFINED_PROCESS_H_
