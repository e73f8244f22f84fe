// cpp-httplib parses requests and writes responses. Its own connection loop is not used: in 0.18.7
// it reads lines and headers of any length, starts its timeout anew with each byte, and gives each
// idle client one of a few threads.

#include "platform/http_server/http_server.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "httplib.h"
#include "platform/http_server/slots.h"
#include "platform/http_server/socket.h"
#include "platform/system.h"

namespace gpukit {
namespace {

using net::Direction;
using Clock = net::Slots::Clock;
using Slot = net::Slots::Slot;

// docs/reference/prometheus.md states these.
constexpr size_t kMostConnections = 64;
constexpr size_t kMostHeadBytes = 16 << 10;
constexpr auto kRequestTime = std::chrono::seconds(2);
constexpr auto kResponseTime = std::chrono::seconds(10);
constexpr auto kIdleTime = std::chrono::seconds(90);
constexpr auto kLingerTime = std::chrono::milliseconds(500);

enum class Refusal : uint8_t { kSlow, kTooLarge, kBusy, kInvalid };
constexpr std::string_view kRefusalNames[] = {"slow", "too_large", "busy", "invalid"};

// For when there is no whole request for the library to answer.
std::string BareResponse(int status, std::string_view why) {
  return absl::StrCat("HTTP/1.1 ", status, " ", httplib::status_message(status),
                      "\r\nConnection: close\r\nContent-Type: text/plain\r\nContent-Length: ",
                      why.size() + 1, "\r\n\r\n", why, "\n");
}

// The length of the request line and headers that `data` starts with, once they are whole.
std::optional<size_t> HeadLength(std::string_view data) {
  const size_t blank = std::min(data.find("\n\r\n"), data.find("\n\n"));
  if (blank == std::string_view::npos) return std::nullopt;
  return data.find('\n', blank + 1) + 1;
}

// One request in, one response out.
class Exchange : public httplib::Stream {
 public:
  Exchange(std::string_view request, std::string& response)
      : request_(request), response_(response) {}

  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  ssize_t read(char* data, size_t size) override {
    const size_t count = request_.copy(data, size);
    request_.remove_prefix(count);
    return static_cast<ssize_t>(count);
  }
  ssize_t write(const char* data, size_t size) override {
    response_.append(data, size);
    return static_cast<ssize_t>(size);
  }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return 0; }

 private:
  std::string_view request_;
  std::string& response_;
};

// Appends what the client sends next. False at its end, or at `deadline`.
bool ReceiveMore(Slot& slot, Clock::time_point deadline, std::string& received) {
  std::array<char, 4096> buffer;
  do {
    const std::optional<size_t> count = net::Receive(slot.socket(), buffer);
    if (!count) return false;
    received.append(buffer.data(), *count);
    if (*count > 0) return true;
  } while (slot.Await(Direction::kRead, deadline));
  return false;
}

// Closing over unread data resets the connection, and the client might never see our answer.
void Linger(Slot& slot) {
  net::EndSending(slot.socket());
  const Clock::time_point deadline = Clock::now() + kLingerTime;
  std::string unread;
  while (slot.Await(Direction::kRead, deadline) && ReceiveMore(slot, deadline, unread)) {
    unread.clear();
  }
}

class BoundedServer : public HttpServer, private httplib::Server {
 public:
  BoundedServer() {
    set_socket_options([](socket_t socket) { net::PrepareListener(socket); });
    set_keep_alive_timeout(kIdleTime.count());
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      HttpReply reply = Route(request);
      response.status = reply.status;
      response.set_content(std::move(reply.body), reply.content_type);
      return HandlerResponse::Handled;
    });
    set_post_routing_handler([this](const httplib::Request&, httplib::Response& response) {
      response.headers.erase("Accept-Ranges");
      response.headers.erase("Keep-Alive");
      if (response.status == 200) return;
      if (!response.has_header("Connection")) response.set_header("Connection", "close");
      if (response.status == 405) response.set_header("Allow", "GET, HEAD");
      if (response.status == 413 || response.status == 414) {
        Count(Refusal::kTooLarge);
      } else if (response.status < 500 && response.status != 404) {
        Count(Refusal::kInvalid);
      }
    });
  }

  ~BoundedServer() override {
    if (svr_sock_ != INVALID_SOCKET) net::Close(svr_sock_);
  }

  absl::Status Bind(const ListenAddress& wanted) {
    // One address only, or a second server would quietly take the name's next one.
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
    if (port == 0 ? (port = bind_to_any_port(ip)) < 0 : !bind_to_port(ip, port)) {
      const std::string why = net::LastError();
      return absl::UnavailableError(
          absl::StrCat("cannot listen on ", host, ":", wanted.port, ": ", why));
    }
    address_ = absl::StrCat(host, ":", port);
    return absl::OkStatus();
  }

  std::string address() const override { return address_; }

  void Run(HttpServer::Handler handler) override {
    handler_ = std::move(handler);
    const auto turn_away = [this](net::Socket socket, bool can_answer) {
      Count(Refusal::kBusy);
      if (can_answer) net::Send(socket, BareResponse(503, "too many connections"));
    };
    net::Slots slots(kMostConnections, [this](Slot& slot) { Serve(slot); }, turn_away);
    while (SleepUnlessStopped({})) {
      slots.Reap();
      if (!net::Await(svr_sock_, Direction::kRead, std::chrono::milliseconds(500))) continue;
      const std::optional<net::Socket> socket = net::Accept(svr_sock_);
      if (!socket) {
        SleepUnlessStopped(std::chrono::milliseconds(10));  // Out of descriptors, perhaps.
      } else if (!slots.Admit(*socket)) {
        std::array<char, 4096> unread;
        net::Receive(*socket, unread);
        turn_away(*socket, true);
        net::Close(*socket);
      }
    }
  }

  HttpCounts counts() const override {
    HttpCounts counts = {.requests = requests_};
    for (size_t i = 0; i < refusals_.size(); ++i) counts.refusals[kRefusalNames[i]] = refusals_[i];
    return counts;
  }

 private:
  void Count(Refusal refusal) { ++refusals_[static_cast<size_t>(refusal)]; }

  HttpReply Route(const httplib::Request& request) {
    if (request.method != "GET" && request.method != "HEAD") {
      return {.status = 405, .body = "only GET and HEAD are served\n"};
    }
    if (request.has_header("Transfer-Encoding") ||
        request.get_header_value("Content-Length", "0") != "0") {
      return {.status = 413, .body = "a request takes no body\n"};
    }
    ++requests_;
    return handler_(request.path);
  }

  void Serve(Slot& slot) {
    std::string received;
    while (ServeOne(slot, received)) {
      if (received.empty() && !ReceiveMore(slot, Clock::now() + kIdleTime, received)) return;
    }
    Linger(slot);
  }

  // Returns whether the connection stays open.
  bool ServeOne(Slot& slot, std::string& received) {
    const Clock::time_point deadline = Clock::now() + kRequestTime;
    std::optional<size_t> length;
    while (!(length = HeadLength(std::string_view(received).substr(0, kMostHeadBytes)))) {
      if (received.size() >= kMostHeadBytes) {
        Count(Refusal::kTooLarge);
        const bool in_first_line = received.find('\n') >= kMostHeadBytes;
        SendAll(slot, BareResponse(in_first_line ? 414 : 431, "the request is over 16 KiB"));
        return false;
      }
      if (!ReceiveMore(slot, deadline, received)) {
        if (Clock::now() < deadline) return false;
        Count(Refusal::kSlow);
        SendAll(slot, BareResponse(408, "the request took over 2 s"));
        return false;
      }
    }

    std::string response;
    bool client_closes = false;
    slot.Answer([&] {
      Exchange exchange(std::string_view(received).substr(0, *length), response);
      process_request(exchange, "", 0, "", 0, false, client_closes, [](httplib::Request& request) {
        request.ranges.clear();
        request.headers.erase("Expect");
      });
    });
    received.erase(0, *length);
    return SendAll(slot, response) && !client_closes && response.starts_with("HTTP/1.1 200");
  }

  bool SendAll(Slot& slot, std::string_view data) {
    const Clock::time_point deadline = Clock::now() + kResponseTime;
    while (!data.empty()) {
      const std::optional<size_t> count = net::Send(slot.socket(), data);
      if (!count) return false;
      data.remove_prefix(*count);
      if (*count == 0 && !slot.Await(Direction::kWrite, deadline)) {
        if (Clock::now() >= deadline) Count(Refusal::kSlow);
        return false;
      }
    }
    return true;
  }

  std::string address_;
  HttpServer::Handler handler_;
  std::atomic<uint64_t> requests_ = 0;
  std::array<std::atomic<uint64_t>, std::size(kRefusalNames)> refusals_{};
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

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Listen(const ListenAddress& address) {
  auto server = std::make_unique<BoundedServer>();
  if (absl::Status status = server->Bind(address); !status.ok()) return status;
  return server;
}

}  // namespace gpukit
