// What gRPC adds to HTTP/2, after doc/PROTOCOL-HTTP2.md of its source.

#ifndef GPUKIT_PLATFORM_GRPC_WIRE_H_
#define GPUKIT_PLATFORM_GRPC_WIRE_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace gpukit::grpc {

inline constexpr size_t kPrefixBytes = 5;
inline constexpr size_t kMostMessageBytes = size_t{16} << 20;

// Appends a message with its prefix.
void AppendMessage(std::string_view message, std::string& body);

// The message of a body that holds exactly one, uncompressed. Takes any bytes.
absl::StatusOr<std::string_view> OnlyMessage(std::string_view body);

// The value of the trailer grpc-message, cut to a length that any peer accepts.
std::string EncodeStatusText(std::string_view text);

// From the trailers grpc-status and grpc-message. Takes any bytes.
absl::Status DecodeStatus(std::string_view code, std::string_view text);

}  // namespace gpukit::grpc

#endif  // GPUKIT_PLATFORM_GRPC_WIRE_H_
