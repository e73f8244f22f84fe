// The addresses of other machines, as people type them. The parsers take any bytes.

#ifndef GPUKIT_APP_HOSTS_HOST_LIST_H_
#define GPUKIT_APP_HOSTS_HOST_LIST_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "platform/http_client/http_client.h"

namespace gpukit {

// A machine that runs `gpukit serve`.
struct Host {
  std::string address;  // For people.
  Url url;              // Of /snapshot.
  HttpCredentials credentials;
};

// Hosts in the order given, each once. Every error is an InvalidArgument.
class HostList {
 public:
  static constexpr size_t kMostHosts = 1000;

  explicit HostList(HttpCredentials credentials);

  absl::Status Add(std::string_view address);
  // One address a line; '#' starts a comment. An error names the line.
  absl::Status AddLines(std::string_view text);

  const std::vector<Host>& hosts() const { return hosts_; }

 private:
  HttpCredentials credentials_;
  std::vector<Host> hosts_;
};

}  // namespace gpukit

#endif  // GPUKIT_APP_HOSTS_HOST_LIST_H_
