#ifndef GPUKIT_PLATFORM_HTTP_CLIENT_HTTP_CLIENT_H_
#define GPUKIT_PLATFORM_HTTP_CLIENT_HTTP_CLIENT_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace httplib {
class ClientImpl;
}  // namespace httplib

namespace gpukit {

struct Url {
  std::string host;  // An IPv6 address has no brackets.
  uint16_t port = 0;
  std::string path;  // Empty, or with a slash at its start and none at its end.
  bool tls = false;

  bool operator==(const Url&) const = default;
};

// Takes [http[s]://]HOST[:PORT][/PATH]. Anything else is an InvalidArgument.
absl::StatusOr<Url> ParseUrl(std::string_view text, uint16_t default_port);

struct HttpLimits {
  // For connecting and reading the reply. Looking up a name takes what the system lets it take.
  std::chrono::seconds time;
  size_t bytes;
};

struct HttpCredentials {
  std::string token;    // Sent as a bearer token, if set.
  std::string ca_file;  // PEM certificates to trust instead of the system's, if set.
};

// InvalidArgument unless the file holds certificates.
absl::Status CheckCaFile(const std::string& path);

// Gets one URL again and again. Follows no redirect, uses no proxy, and takes any bytes from the
// server. The caller ignores SIGPIPE. Not thread-safe.
class HttpClient {
 public:
  HttpClient(const Url& url, const HttpLimits& limits, const HttpCredentials& credentials);
  ~HttpClient();

  // The body of a reply with status 200, decompressed.
  absl::StatusOr<std::string> Get();

 private:
  absl::StatusOr<std::string> Ask();

  const std::string path_;
  const HttpLimits limits_;
  const std::unique_ptr<httplib::ClientImpl> client_;
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_HTTP_CLIENT_HTTP_CLIENT_H_
