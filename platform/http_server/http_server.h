// A small read-only HTTP server that a few slow clients cannot hold up.

#ifndef GPUKIT_PLATFORM_HTTP_SERVER_HTTP_SERVER_H_
#define GPUKIT_PLATFORM_HTTP_SERVER_HTTP_SERVER_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "platform/http_server/page.h"

namespace gpukit {

struct ListenAddress {
  std::string host;
  uint16_t port = 0;  // 0 lets the system choose.
};

// Takes "HOST:PORT", "[IPV6]:PORT", or ":PORT" for every IPv4 address. Otherwise InvalidArgument.
absl::StatusOr<ListenAddress> ParseListenAddress(std::string_view text);

struct HttpReply {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body;
  std::shared_ptr<Page> page;  // If set, it is sent before `body`, with gzip where that is welcome.
};

struct HttpProtection {
  // PEM files: the certificate with its chain, and its key. Both or neither.
  std::string certificate_file;
  std::string key_file;
  // If set, a request for any path but `open_path` needs "Authorization: Bearer TOKEN".
  std::string token;
  std::string open_path;
};

struct HttpCounts {
  uint64_t requests = 0;                          // Those that reached the handler.
  std::map<std::string_view, uint64_t> refusals;  // Has every reason, from the start.
};

class HttpServer {
 public:
  // Answers a GET or HEAD. Runs on many threads at once.
  using Handler = std::function<HttpReply(std::string_view path)>;

  // A certificate or a key that cannot be used is an InvalidArgument.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Listen(const ListenAddress& address,
                                                            const HttpProtection& protection = {});

  virtual ~HttpServer() = default;

  // The numeric address, with the port that was chosen: "127.0.0.1:9835".
  virtual std::string address() const = 0;

  // Serves until the process is asked to stop (see CatchStopSignals).
  virtual absl::Status Run(Handler handler) = 0;

  // Thread-safe.
  virtual HttpCounts counts() const = 0;
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_HTTP_SERVER_HTTP_SERVER_H_
