#include "platform/http_client/http_client.h"

#include <algorithm>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "httplib.h"
#include "mbedtls/x509_crt.h"

namespace gpukit {
namespace {

const char* Explain(httplib::Error error) {
  switch (error) {
    case httplib::Error::Connection:
      return "cannot connect";
    case httplib::Error::SSLConnection:
      return "the TLS handshake failed";
    case httplib::Error::SSLLoadingCerts:
      return "cannot load the trusted certificates";
    case httplib::Error::SSLServerVerification:
      return "its certificate is not trusted";
    case httplib::Error::SSLServerHostnameVerification:
      return "its certificate is for another name";
    default:
      return "the reply is cut short or not HTTP";
  }
}

}  // namespace

absl::StatusOr<Url> ParseUrl(std::string_view text, uint16_t default_port) {
  const auto wrong = [&](std::string_view why) {
    return absl::InvalidArgumentError(absl::StrCat("'", text, "' ", why));
  };
  std::string_view rest = absl::StripAsciiWhitespace(text);
  const bool tls = absl::StartsWithIgnoreCase(rest, "https://");
  if (tls || absl::StartsWithIgnoreCase(rest, "http://")) rest.remove_prefix(rest.find("://") + 3);
  if (absl::StrContains(rest, "://")) return wrong("is neither http nor https");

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
    return wrong("is not [http[s]://]HOST[:PORT][/PATH], such as node1:9835 or [::1]");
  }
  if (port == 0 || port > UINT16_MAX) return wrong("has no port from 1 to 65535");
  return Url{std::string(host), static_cast<uint16_t>(port), std::string(path), tls};
}

absl::Status CheckCaFile(const std::string& path) {
  mbedtls_x509_crt chain;
  mbedtls_x509_crt_init(&chain);
  const int result = mbedtls_x509_crt_parse_file(&chain, path.c_str());
  mbedtls_x509_crt_free(&chain);
  if (result == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      result == MBEDTLS_ERR_PK_FILE_IO_ERROR
          ? absl::StrCat("cannot read '", path, "'")
          : absl::StrCat("'", path, "' is not a file of PEM certificates"));
}

HttpClient::HttpClient(const Url& url, const HttpLimits& limits, const HttpCredentials& credentials)
    : path_(url.path),
      limits_(limits),
      client_(url.tls ? std::make_unique<httplib::SSLClient>(url.host, url.port)
                      : std::make_unique<httplib::ClientImpl>(url.host, url.port)) {
  client_->set_connection_timeout(limits.time);
  client_->set_max_timeout(limits.time);
  client_->set_payload_max_length(0);  // The receiver in Ask applies the limit.
  client_->set_path_encode(false);
  client_->set_keep_alive(url.tls);  // A handshake costs more than a request.
  client_->set_default_headers({{"Accept-Encoding", "gzip"}});
  if (!credentials.token.empty()) client_->set_bearer_token_auth(credentials.token);
  if (!credentials.ca_file.empty()) client_->set_ca_cert_path(credentials.ca_file);
}

HttpClient::~HttpClient() = default;

absl::StatusOr<std::string> HttpClient::Get() {
  const bool reused = client_->is_socket_open() != 0;
  absl::StatusOr<std::string> body = Ask();
  // The server may have closed the idle connection just as the request went out.
  if (reused && absl::IsUnavailable(body.status())) body = Ask();
  return body;
}

absl::StatusOr<std::string> HttpClient::Ask() {
  const auto deadline = std::chrono::steady_clock::now() + limits_.time;
  int status = 200;
  std::string body;
  const httplib::Result result = client_->Get(
      path_, [&](const httplib::Response& response) { return (status = response.status) == 200; },
      [&](const char* data, size_t size) {
        return body.append(data, size).size() <= limits_.bytes;
      });

  if (status == 401) return absl::UnauthenticatedError("the token is missing or wrong");
  if (status != 200) return absl::UnavailableError(absl::StrCat("HTTP status ", status));
  if (body.size() > limits_.bytes) return absl::ResourceExhaustedError("the reply is too large");
  if (result) return body;
  // The library's timeouts count whole milliseconds, so they may end that much early.
  if (std::chrono::steady_clock::now() + std::chrono::milliseconds(2) >= deadline) {
    return absl::DeadlineExceededError(
        absl::StrCat("no answer within ", limits_.time.count(), "s"));
  }
  return absl::UnavailableError(Explain(result.error()));
}

}  // namespace gpukit
