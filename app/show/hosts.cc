#include "app/show/hosts.h"

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "app/hosts/remote.h"
#include "platform/console.h"
#include "platform/http_client/connections.h"
#include "policy/snapshot.h"
#include "sampler/gpu_filter.h"
#include "sampler/ticker.h"

namespace gpukit {

absl::Status ShowHosts(std::span<const Host> hosts, std::span<const std::string> gpus,
                       RenderOptions render, int64_t count, std::chrono::nanoseconds interval) {
  AllowConnections(hosts.size());
  std::vector<std::unique_ptr<Remote>> remotes;
  for (const Host& host : hosts) remotes.push_back(std::make_unique<Remote>(host));

  // Of each host that has ever failed; empty while it answers. A stream logs only changes.
  std::map<const Remote*, std::string> failures;
  absl::Status written;
  bool matched = false;
  const auto take = [&](const Remote& remote, absl::StatusOr<Snapshot> snapshot) {
    absl::Status status = snapshot.status();
    if (snapshot.ok()) {
      // An id or a UUID is bound to be missing on all hosts but one.
      const absl::Status kept = KeepGpus(gpus, *snapshot);
      if (!render.many_hosts) status = kept;
      matched = matched || gpus.empty() || !snapshot->gpus.empty();
      if (status.ok() && !gpus.empty() && snapshot->gpus.empty()) return;
    }
    if (!status.ok()) {
      if (std::exchange(failures[&remote], status.message()) != status.message()) {
        Log(absl::StrCat(remote.address(), ": ", status.message()));
      }
      return;
    }
    if (failures.contains(&remote)) failures[&remote].clear();
    // Names that hosts give themselves need not differ, as in containers.
    if (render.many_hosts) snapshot->host = remote.address();
    if (written.ok()) written = WriteOutput(Render(*snapshot, render));
    render.first = false;
  };
  Ticker ticker(interval);
  for (int64_t shown = 1;; ++shown) {
    FetchAll(remotes, take);
    if (!written.ok()) return written;
    if (shown == count || !ticker.Wait()) break;
  }
  if (failures.empty()) {
    return matched ? absl::OkStatus() : absl::InvalidArgumentError("--gpu: no host has such a GPU");
  }
  return absl::UnavailableError(absl::StrCat(failures.size(), " of ", hosts.size(),
                                             hosts.size() == 1 ? " host" : " hosts", " failed"));
}

}  // namespace gpukit
