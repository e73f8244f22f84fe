#include "platform/http_client/http_client.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "httplib.h"

namespace gpukit {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kMostHeadBytes = 16 << 10;

struct Budget {
  Clock::time_point deadline;
  size_t bytes = 0;
};

// cpp-httplib 0.18.7 reads lines and headers of any length, and starts its timeout anew with
// each byte. So the limits lie below it.
class BoundedStream : public httplib::Stream {
 public:
  BoundedStream(httplib::Stream& stream, Budget& budget) : stream_(stream), budget_(budget) {}

  ssize_t read(char* data, size_t size) override {
    if (budget_.bytes == 0 || Clock::now() >= budget_.deadline) return -1;
    const ssize_t count = stream_.read(data, std::min(size, budget_.bytes));
    if (count > 0) budget_.bytes -= count;
    return count;
  }

  ssize_t write(const char* data, size_t size) override { return stream_.write(data, size); }
  bool is_readable() const override { return stream_.is_readable(); }
  bool is_writable() const override { return stream_.is_writable(); }
  void get_remote_ip_and_port(std::string& ip, int& port) const override {
    stream_.get_remote_ip_and_port(ip, port);
  }
  void get_local_ip_and_port(std::string& ip, int& port) const override {
    stream_.get_local_ip_and_port(ip, port);
  }
  socket_t socket() const override { return stream_.socket(); }

 private:
  httplib::Stream& stream_;
  Budget& budget_;
};

class BoundedClient : public httplib::ClientImpl {
 public:
  BoundedClient(const Url& url, Budget& budget) : ClientImpl(url.host, url.port), budget_(budget) {}

 private:
  bool process_socket(const Socket& socket,
                      std::function<bool(httplib::Stream&)> callback) override {
    return httplib::detail::process_client_socket(socket.sock, read_timeout_sec_, 0,
                                                  read_timeout_sec_, 0, [&](httplib::Stream& raw) {
                                                    BoundedStream bounded(raw, budget_);
                                                    return callback(bounded);
                                                  });
  }

  Budget& budget_;
};

}  // namespace

absl::StatusOr<Url> ParseUrl(std::string_view text, uint16_t default_port) {
  const auto wrong = [&](std::string_view why) {
    return absl::InvalidArgumentError(absl::StrCat("'", text, "' ", why));
  };
  std::string_view rest = absl::StripAsciiWhitespace(text);
  if (absl::StartsWithIgnoreCase(rest, "http://")) rest.remove_prefix(7);
  if (absl::StrContains(rest, "://")) return wrong("is not plain http, the only scheme there is");

  std::string_view host = rest.substr(0, rest.find('/'));
  std::string_view path = rest.substr(host.size());
  while (path.ends_with('/')) path.remove_suffix(1);

  uint32_t port = default_port;
  if (const size_t colon = host.rfind(':'); colon != std::string_view::npos && host.back() != ']') {
    if (!absl::SimpleAtoi(host.substr(colon + 1), &port)) port = 0;
    host = host.substr(0, colon);
  }
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const auto made_of = [](std::string_view part, std::string_view marks) {
    return std::ranges::all_of(
        part, [&](char c) { return absl::ascii_isalnum(c) || absl::StrContains(marks, c); });
  };
  if (host.empty() || !made_of(host, bracketed ? ".:%" : "-._") || !made_of(path, "-._~%:/")) {
    return wrong("is not [http://]HOST[:PORT][/PATH], such as node1:9835 or [::1]");
  }
  if (port == 0 || port > UINT16_MAX) return wrong("has no port from 1 to 65535");
  return Url{std::string(host), static_cast<uint16_t>(port), std::string(path)};
}

absl::StatusOr<std::string> HttpGet(const Url& url, const HttpLimits& limits) {
  Budget budget = {Clock::now() + limits.time, kMostHeadBytes};
  BoundedClient client(url, budget);
  client.set_connection_timeout(limits.time.count());
  client.set_read_timeout(limits.time.count());
  client.set_url_encode(false);

  int status = 0;
  std::string body;
  const httplib::Result result = client.Get(
      url.path,
      [&](const httplib::Response& response) {
        status = response.status;
        budget.bytes = limits.bytes + 1;
        return status == 200;
      },
      [&](const char* data, size_t size) {
        body.append(data, size);
        return true;
      });
  if (result) status = result->status;

  if (status != 0 && status != 200)
    return absl::UnavailableError(absl::StrCat("HTTP status ", status));
  if (budget.bytes == 0) return absl::ResourceExhaustedError("the reply is too large");
  if (result) return body;
  if (Clock::now() >= budget.deadline || result.error() == httplib::Error::ConnectionTimeout) {
    return absl::DeadlineExceededError(absl::StrCat("no answer within ", limits.time.count(), "s"));
  }
  return absl::UnavailableError(result.error() == httplib::Error::Connection
                                    ? "cannot connect"
                                    : "the reply is cut short or not HTTP");
}

}  // namespace gpukit
