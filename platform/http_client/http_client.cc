#include "platform/http_client/http_client.h"

#include <algorithm>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "httplib.h"

namespace gpukit {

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
  const auto deadline = std::chrono::steady_clock::now() + limits.time;
  httplib::Client client(url.host, url.port);
  client.set_connection_timeout(limits.time);
  client.set_max_timeout(limits.time);
  client.set_payload_max_length(0);  // The receiver below applies the limit.
  client.set_path_encode(false);

  int status = 200;
  std::string body;
  const httplib::Result result = client.Get(
      url.path,
      [&](const httplib::Response& response) { return (status = response.status) == 200; },
      [&](const char* data, size_t size) {
        return body.append(data, size).size() <= limits.bytes;
      });

  if (status != 200) return absl::UnavailableError(absl::StrCat("HTTP status ", status));
  if (body.size() > limits.bytes) return absl::ResourceExhaustedError("the reply is too large");
  if (result) return body;
  // The library's timeouts count whole milliseconds, so they may end that much early.
  if (std::chrono::steady_clock::now() + std::chrono::milliseconds(2) >= deadline) {
    return absl::DeadlineExceededError(absl::StrCat("no answer within ", limits.time.count(), "s"));
  }
  return absl::UnavailableError(result.error() == httplib::Error::Connection
                                    ? "cannot connect"
                                    : "the reply is cut short or not HTTP");
}

}  // namespace gpukit
