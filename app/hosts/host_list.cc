#include "app/hosts/host_list.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace gpukit {
namespace {

constexpr uint16_t kServePort = 9835;
constexpr size_t kLongestAddress = 512;

}  // namespace

HostList::HostList(HttpCredentials credentials) : credentials_(std::move(credentials)) {}

absl::Status HostList::Add(std::string_view address) {
  if (address.size() > kLongestAddress) {
    return absl::InvalidArgumentError(
        absl::StrCat("an address has at most ", kLongestAddress, " bytes"));
  }
  absl::StatusOr<Url> url = ParseUrl(address, kServePort);
  if (!url.ok()) return url.status();
  // Whoever names an authority expects TLS, and must not send the token without it by a slip.
  if (!credentials_.ca_file.empty() && !absl::StrContains(address, "://")) url->tls = true;
  const bool is_local = url->host == "localhost" || url->host == "127.0.0.1" || url->host == "::1";
  if (!credentials_.token.empty() && !url->tls && !is_local && !absl::StrContains(address, "://")) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", address,
                     "' would get the token unencrypted; write https:// before it, or http:// if "
                     "you mean that"));
  }
  absl::AsciiStrToLower(&url->host);
  // People paste the addresses that they know.
  if (url->path.ends_with("/snapshot") || url->path.ends_with("/metrics")) {
    url->path.erase(url->path.rfind('/'));
  }
  std::string shown = absl::StrContains(url->host, ':') ? "[" + url->host + "]" : url->host;
  if (url->port != kServePort) absl::StrAppend(&shown, ":", url->port);
  shown += url->path;
  url->path += "/snapshot";
  if (std::ranges::find(hosts_, *url, &Host::url) != hosts_.end()) return absl::OkStatus();
  if (hosts_.size() == kMostHosts) {
    return absl::InvalidArgumentError(absl::StrCat("give at most ", kMostHosts, " hosts"));
  }
  hosts_.push_back({std::move(shown), *std::move(url), credentials_});
  return absl::OkStatus();
}

absl::Status HostList::AddLines(std::string_view text) {
  if (absl::StrContains(text, '\0')) {
    return absl::InvalidArgumentError("it is UTF-16, or no text; save it as UTF-8");
  }
  size_t number = 0;
  bool any = false;
  for (std::string_view line : absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"), '\n')) {
    ++number;
    // A lone carriage return would otherwise make the rest of the file a comment.
    for (std::string_view part : absl::StrSplit(line, '\r')) {
      part = absl::StripAsciiWhitespace(part.substr(0, part.find('#')));
      if (part.empty()) continue;
      if (const absl::Status status = Add(part); !status.ok()) {
        return absl::InvalidArgumentError(absl::StrCat("line ", number, ": ", status.message()));
      }
      any = true;
    }
  }
  return any ? absl::OkStatus() : absl::InvalidArgumentError("it names no host");
}

}  // namespace gpukit
