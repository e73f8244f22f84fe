#include "platform/http_server/http_server.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <future>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "httplib.h"
#include "platform/system.h"

// This header lacks the guard for C++.
extern "C" {
#include "mbedtls/constant_time.h"
}

namespace gpukit {
namespace {

using Clock = std::chrono::steady_clock;

// docs/reference/prometheus.md states these.
constexpr size_t kMostServed = 64;
constexpr size_t kMostWaiting = 256;
constexpr auto kRequestTime = std::chrono::seconds(2);
constexpr auto kWriteTime = std::chrono::seconds(5);

struct Counters {
  std::atomic<uint64_t> requests, slow, too_large, busy, invalid, unauthorized;
};

// When this thread took up its connection. The first answer on the connection clears it.
thread_local Clock::time_point unanswered_since;

bool FirstRequestIsLate() {
  return unanswered_since != Clock::time_point() && Clock::now() - unanswered_since >= kRequestTime;
}

// The library's thread pool, counting the connections that it closes without an answer. Each task
// serves one connection.
class CountingPool : public httplib::TaskQueue {
 public:
  explicit CountingPool(Counters& counters) : counters_(counters) {}

  bool enqueue(std::function<void()> serve) override {
    const bool taken = pool_.enqueue([this, serve = std::move(serve)] {
      unanswered_since = Clock::now();
      serve();
      if (FirstRequestIsLate()) ++counters_.slow;
    });
    if (!taken) ++counters_.busy;
    return taken;
  }

  void shutdown() override { pool_.shutdown(); }

 private:
  Counters& counters_;
  httplib::ThreadPool pool_{1, kMostServed, kMostWaiting};
};

absl::StatusOr<std::unique_ptr<httplib::Server>> MakeLibraryServer(
    const HttpProtection& protection) {
  const std::string& certificate = protection.certificate_file;
  const std::string& key = protection.key_file;
  if (certificate.empty()) return std::make_unique<httplib::Server>();
  for (const std::string& path : {certificate, key}) {
    if (!std::ifstream(path)) {
      return absl::InvalidArgumentError(
          absl::StrCat("cannot read '", path, "': ", std::generic_category().message(errno)));
    }
  }
  auto server = std::make_unique<httplib::SSLServer>(certificate.c_str(), key.c_str());
  if (server->is_valid()) return server;
  return absl::InvalidArgumentError(
      absl::StrCat("'", certificate, "' and '", key,
                   "' are not a PEM certificate and its RSA or ECDSA key without a passphrase"));
}

// The time that this takes tells nothing about the token but its length.
bool BearsToken(const httplib::Request& request, std::string_view token) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string header = request.get_header_value("Authorization");
  return absl::StartsWithIgnoreCase(header, kScheme) &&
         header.size() == kScheme.size() + token.size() &&
         mbedtls_ct_memcmp(header.data() + kScheme.size(), token.data(), token.size()) == 0;
}

// Sends from the page piece by piece, so that a reply holds no copy of it.
void SendPage(const httplib::Request& request, const HttpReply& reply,
              httplib::Response& response) {
  const bool gzip = httplib::detail::encoding_type(request, reply.content_type) ==
                    httplib::detail::EncodingType::Gzip;
  std::optional<Page::Layout> layout = reply.page->Lay(gzip, reply.body);
  if (!layout) {
    response.status = 500;
    response.set_content("the page was replaced before it could be sent\n", "text/plain");
    return;
  }
  response.set_header("Vary", "Accept-Encoding");
  if (gzip) response.set_header("Content-Encoding", "gzip");
  const size_t size = layout->shared_bytes + layout->own.size();
  response.set_content_provider(size, reply.content_type,
                                [page = reply.page, gzip, parts = *std::move(layout)](
                                    size_t offset, size_t, httplib::DataSink& sink) {
                                  std::string piece = page->Read(gzip, offset);
                                  if (offset + piece.size() == parts.shared_bytes)
                                    piece += parts.own;
                                  return !piece.empty() && sink.write(piece.data(), piece.size());
                                });
}

class Server : public HttpServer {
 public:
  Server(std::unique_ptr<httplib::Server> server, HttpProtection protection)
      : protection_(std::move(protection)), server_(std::move(server)) {
    server_->set_compress(false);  // It would compress a copy for each reply.
    server_->new_task_queue = [this] { return new CountingPool(counters_); };
    // The library's default, SO_REUSEPORT, would let a second server share the port.
    server_->set_socket_options([](socket_t socket) {
      httplib::set_socket_opt(socket, SOL_SOCKET, GPUKIT_BIND_OPTION, 1);
    });
    server_->set_tcp_nodelay(true);
    server_->set_keep_alive_timeout(kRequestTime.count());
    server_->set_read_timeout(kRequestTime);
    server_->set_write_timeout(kWriteTime);
    server_->set_idle_interval(std::chrono::seconds(1));  // On Windows the default is 1 ms.
    server_->set_pre_routing_handler([this](const auto& request, httplib::Response& response) {
      HttpReply reply = Route(request);
      response.status = reply.status;
      if (reply.page) {
        SendPage(request, reply, response);
      } else {
        response.set_content(std::move(reply.body), reply.content_type);
      }
      return httplib::Server::HandlerResponse::Handled;
    });
    server_->set_post_routing_handler([this](const auto&, auto& response) { Finish(response); });
  }

  absl::Status Bind(const ListenAddress& wanted) {
    // Bind to one address only, or a second server would quietly take the name's next one.
    std::vector<std::string> addresses;
    httplib::hosted_at(wanted.host, addresses);
    if (addresses.empty()) {
      return absl::NotFoundError(
          absl::StrCat("cannot listen on '", wanted.host, "': no address has this name"));
    }
    const auto is_ipv4 = [](const std::string& ip) { return ip.find(':') == std::string::npos; };
    std::ranges::stable_partition(addresses, is_ipv4);
    const std::string& ip = addresses.front();
    const std::string host = is_ipv4(ip) ? ip : absl::StrCat("[", ip, "]");

    int port = wanted.port;
    errno = 0;  // Windows sockets do not set it.
    if (port == 0 ? (port = server_->bind_to_any_port(ip)) < 0 : !server_->bind_to_port(ip, port)) {
      const std::string why =
          errno == 0 ? "the port is in use or not allowed" : std::generic_category().message(errno);
      return absl::UnavailableError(
          absl::StrCat("cannot listen on ", host, ":", wanted.port, ": ", why));
    }
    address_ = absl::StrCat(host, ":", port);
    return absl::OkStatus();
  }

  std::string address() const override { return address_; }

  absl::Status Run(Handler handler) override {
    handler_ = std::move(handler);
    auto loop = std::async(std::launch::async, [this] { return server_->listen_after_bind(); });
    while (SleepUnlessStopped(std::chrono::seconds(1))) {
      if (loop.wait_for(std::chrono::seconds(0)) == std::future_status::ready) break;
    }
    server_->stop();
    return loop.get() || !SleepUnlessStopped({})
               ? absl::OkStatus()
               : absl::UnavailableError("cannot accept connections on " + address_);
  }

  HttpCounts counts() const override {
    return {.requests = counters_.requests,
            .refusals = {{"slow", counters_.slow},
                         {"too_large", counters_.too_large},
                         {"busy", counters_.busy},
                         {"invalid", counters_.invalid},
                         {"unauthorized", counters_.unauthorized}}};
  }

 private:
  HttpReply Route(const httplib::Request& request) {
    if (request.method != "GET" && request.method != "HEAD") {
      return {.status = 405, .body = "only GET and HEAD are served\n"};
    }
    if (request.has_header("Transfer-Encoding") ||
        request.get_header_value("Content-Length", "0") != "0") {
      return {.status = 413, .body = "a request takes no body\n"};
    }
    if (!protection_.token.empty() && request.path != protection_.open_path &&
        !BearsToken(request, protection_.token)) {
      return {.status = 401, .body = "send the token as 'Authorization: Bearer TOKEN'\n"};
    }
    ++counters_.requests;
    return handler_(request.path);
  }

  // Sees every response before it is sent, including those that the library makes itself.
  void Finish(httplib::Response& response) {
    response.headers.erase("Accept-Ranges");
    if (response.status == 405) response.set_header("Allow", "GET, HEAD");
    if (response.status == 400 && FirstRequestIsLate()) {
      response.status = 408;  // The library takes headers that time out for malformed.
      ++counters_.slow;
    } else if (response.status == 401) {
      response.set_header("WWW-Authenticate", "Bearer");
      ++counters_.unauthorized;
    } else if (response.status == 413 || response.status == 414) {
      ++counters_.too_large;
    } else if (response.status != 200 && response.status != 404 && response.status != 500) {
      ++counters_.invalid;
    }
    unanswered_since = {};
  }

  const HttpProtection protection_;
  std::string address_;
  Handler handler_;
  Counters counters_;
  const std::unique_ptr<httplib::Server> server_;
};

}  // namespace

absl::StatusOr<ListenAddress> ParseListenAddress(std::string_view text) {
  const auto wrong = [&](std::string_view why) {
    return absl::InvalidArgumentError(absl::StrCat("'", text, "' ", why));
  };
  const size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.size() > 2 && host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (colon == std::string_view::npos ||
      host.find_first_of(bracketed ? "[]/ " : "[]/ :") != std::string_view::npos) {
    return wrong("is not HOST:PORT, such as 127.0.0.1:9835 or [::1]:9835");
  }
  uint32_t port = 0;
  if (!absl::SimpleAtoi(text.substr(colon + 1), &port) || port > UINT16_MAX) {
    return wrong("has no port from 0 to 65535");
  }
  return ListenAddress{std::string(host.empty() ? "0.0.0.0" : host), static_cast<uint16_t>(port)};
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Listen(const ListenAddress& address,
                                                               const HttpProtection& protection) {
  auto library = MakeLibraryServer(protection);
  if (!library.ok()) return library.status();
  auto server = std::make_unique<Server>(*std::move(library), protection);
  if (absl::Status status = server->Bind(address); !status.ok()) return status;
  return server;
}

}  // namespace gpukit
