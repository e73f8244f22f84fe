#ifndef GPUKIT_APP_HOSTS_REMOTE_H_
#define GPUKIT_APP_HOSTS_REMOTE_H_

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "app/hosts/host_list.h"
#include "platform/http_client/http_client.h"
#include "policy/snapshot.h"

namespace gpukit {

// Another machine's snapshots. Not thread-safe.
class Remote {
 public:
  explicit Remote(const Host& host);

  const std::string& address() const { return address_; }

  // The error does not name the host.
  absl::StatusOr<Snapshot> Fetch();

 private:
  std::string address_;
  HttpClient client_;
};

// Fetches from all at once, so that hosts which do not answer cost one wait together. Calls `take`
// on this thread, in their order.
void FetchAll(std::span<const std::unique_ptr<Remote>> remotes,
              const std::function<void(const Remote&, absl::StatusOr<Snapshot>)>& take);

}  // namespace gpukit

#endif  // GPUKIT_APP_HOSTS_REMOTE_H_
