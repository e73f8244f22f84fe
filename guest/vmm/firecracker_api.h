// Adds the window through Firecracker's API, just before its user starts the VM. Any sooner, and
// the user's own pmem devices would be numbered after it.

#ifndef GPUKIT_GUEST_VMM_FIRECRACKER_API_H_
#define GPUKIT_GUEST_VMM_FIRECRACKER_API_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "guest/vmm/system_call.h"
#include "platform/file.h"

namespace gpukit::vmm {

class FirecrackerApi {
 public:
  // At the main thread's listen on the API's socket.
  explicit FirecrackerApi(const SystemCall& listen);

  // At each recvmsg of another thread.
  absl::Status OnReceive(SystemCall& call);

  // At any call, so that an answer is not overlooked.
  absl::Status TakeAnswer();

 private:
  absl::Status Ask();

  const pid_t process_;
  Descriptor socket_file_{-1};
  Descriptor connection_{-1};        // Until Firecracker has answered.
  std::optional<uint64_t> starter_;  // Firecracker's descriptor for the user who starts the VM.
};

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_FIRECRACKER_API_H_
