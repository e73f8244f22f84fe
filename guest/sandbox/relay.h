// Published ports: TCP connections from the host into a sandbox that has no network.

#ifndef GPUKIT_GUEST_SANDBOX_RELAY_H_
#define GPUKIT_GUEST_SANDBOX_RELAY_H_

#include <sys/socket.h>

#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "platform/file.h"

namespace gpukit::sandbox {

struct Publication {
  sockaddr_storage address = {};  // On the host.
  uint16_t port = 0;              // In the sandbox.
};

// "8888", "80:8888", "0.0.0.0:80:8888" or "[::1]:80:8888".
absl::StatusOr<Publication> ParsePublication(std::string_view text);

struct PublishedPort {
  Descriptor listener;
  uint16_t port = 0;
};

// In the host's network.
absl::StatusOr<PublishedPort> Publish(std::string_view text);

// In the sandbox's, to whose loopback it passes each connection on.
[[noreturn]] void Relay(std::span<const PublishedPort> ports);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_RELAY_H_
