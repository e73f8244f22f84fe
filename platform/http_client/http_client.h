#ifndef GPUKIT_PLATFORM_HTTP_CLIENT_HTTP_CLIENT_H_
#define GPUKIT_PLATFORM_HTTP_CLIENT_HTTP_CLIENT_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace gpukit {

struct Url {
  std::string host;  // An IPv6 address has no brackets.
  uint16_t port = 0;
  std::string path;  // Empty, or with a slash at its start and none at its end.

  bool operator==(const Url&) const = default;
};

// Takes [http://]HOST[:PORT][/PATH]. Anything else is an InvalidArgument.
absl::StatusOr<Url> ParseUrl(std::string_view text, uint16_t default_port);

struct HttpLimits {
  // For connecting and reading the reply. Looking up a name takes what the system lets it take.
  std::chrono::seconds time;
  size_t bytes;
};

// The body of a reply with status 200. Follows no redirect, uses no proxy, and takes any bytes
// from the server. The caller ignores SIGPIPE. Thread-safe.
absl::StatusOr<std::string> HttpGet(const Url& url, const HttpLimits& limits);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_HTTP_CLIENT_HTTP_CLIENT_H_
