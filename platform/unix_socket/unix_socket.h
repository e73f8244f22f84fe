// Stream sockets in the file system. No call raises SIGPIPE or fails for a signal.

#ifndef GPUKIT_PLATFORM_UNIX_SOCKET_UNIX_SOCKET_H_
#define GPUKIT_PLATFORM_UNIX_SOCKET_UNIX_SOCKET_H_

#include <sys/un.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "platform/file.h"

namespace gpukit {

using Deadline = std::optional<std::chrono::steady_clock::time_point>;

inline Deadline DeadlineIn(std::chrono::nanoseconds duration) {
  return std::chrono::steady_clock::now() + duration;
}

inline Deadline Earlier(Deadline a, Deadline b) { return !a || (b && b < a) ? b : a; }

// What poll takes as its timeout.
int MillisUntil(Deadline deadline);

// Fails for a path that is empty or too long for a socket.
absl::StatusOr<sockaddr_un> UnixAddress(const std::string& path);

absl::StatusOr<Descriptor> ConnectUnix(const std::string& path, Deadline deadline);

// These return 0 or an errno: ETIMEDOUT past the deadline, ECONNRESET at the end of the stream.
// Descriptors travel beside the first byte. Those past `kMostDescriptors`, or with no `received` to
// take them, are closed.
inline constexpr size_t kMostDescriptors = 64;
int SendAll(int socket, std::span<const uint8_t> bytes, std::span<const int> descriptors = {},
            Deadline deadline = std::nullopt);
int ReceiveAll(int socket, void* data, size_t size, Deadline deadline = std::nullopt,
               std::vector<Descriptor>* received = nullptr);

// Waits for some bytes, and gives their number; 0 once no more can come. `received` is empty.
size_t ReceiveAny(int socket, std::span<uint8_t> room, std::vector<Descriptor>* received);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_UNIX_SOCKET_UNIX_SOCKET_H_
