// Unary gRPC calls over a Unix socket.

#ifndef GPUKIT_PLATFORM_GRPC_CLIENT_H_
#define GPUKIT_PLATFORM_GRPC_CLIENT_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::grpc {

// Connects, calls `method`, such as "/v1.PodResourcesLister/List", and returns the serialized reply
// or the server's status, whose text is any bytes. Unavailable if the connection fails, and
// DeadlineExceeded past the deadline. Thread-safe.
absl::StatusOr<std::string> Call(const std::string& socket_path, std::string_view method,
                                 std::string_view request, Deadline deadline);

// The same for protobuf messages.
template <typename Reply, typename Request>
absl::StatusOr<Reply> Call(const std::string& socket_path, std::string_view method,
                           const Request& request, Deadline deadline) {
  const absl::StatusOr<std::string> bytes =
      Call(socket_path, method, request.SerializeAsString(), deadline);
  if (!bytes.ok()) return bytes.status();
  Reply reply;
  if (!reply.ParseFromString(*bytes)) return absl::InternalError("the reply is malformed");
  return reply;
}

}  // namespace gpukit::grpc

#endif  // GPUKIT_PLATFORM_GRPC_CLIENT_H_
