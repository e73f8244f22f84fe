// Decides where a guest's socket may connect or send to: from a sandbox, never to a Unix socket
// outside. A container may reach what its runtime has given it.

#ifndef GPUKIT_GUEST_SANDBOX_DESTINATIONS_H_
#define GPUKIT_GUEST_SANDBOX_DESTINATIONS_H_

#include <sys/socket.h>
#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "guest/sandbox/processes.h"
#include "guest/sandbox/trap.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::sandbox {

// A copy of the guest's address, or what takes its place.
struct Destination {
  sockaddr_storage address = {};
  socklen_t size = 0;
  Descriptor file{-1};  // Which the address names, so that the guest cannot swap it meanwhile.
};

// Thread-safe.
class Destinations {
 public:
  struct Sandbox {
    bool host_network = false;
    std::optional<uint64_t> private_disk;  // The st_dev that nobody outside can reach.
    Descriptor diagnostics{-1};            // A NETLINK_SOCK_DIAG socket of its network.
  };

  // `processes` outlives it. A container has no `sandbox`.
  Destinations(const Processes& processes, std::optional<Sandbox> sandbox)
      : processes_(processes), sandbox_(std::move(sandbox)) {}

  // For the caller's `size` bytes at `address`. Returns 0 or a negative errno.
  int Find(const Trap& trap, const Descriptor& socket, uint64_t address, uint64_t size,
           Destination& destination);

 private:
  int FindFile(const Trap& trap, std::string path, Destination& destination);

  // Whether the guest has bound a socket whose attribute `type` of unix_diag.h has that `value`.
  bool GuestHas(const Sandbox& sandbox, uint16_t type, std::string_view value);

  const Processes& processes_;
  const std::optional<Sandbox> sandbox_;
  Mutex mutex_;  // For the diagnostics.
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_DESTINATIONS_H_
