#include "sampler/live_source.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <utility>

#include "absl/strings/match.h"
#include "platform/clock.h"
#include "platform/system.h"
#include "sampler/gpu_filter.h"

namespace gpukit {
namespace {

// In a pod, the host's name is the pod's. Manifests pass the node's as dcgm-exporter's do.
std::string NodeName() {
  const char* const node = std::getenv("NODE_NAME");
  return node != nullptr && *node != 0 && std::getenv("KUBERNETES_SERVICE_HOST") != nullptr
             ? node
             : HostName();
}

}  // namespace

LiveSource::LiveSource(const Backends& backends, Options options)
    : options_(std::move(options)), host_(NodeName()), collector_(backends, options_.timeout) {
  for (const std::shared_ptr<Backend>& backend : backends) backend->Want(options_.wishes);
}

// Where one cannot be told without reading, all are read.
void LiveSource::ChooseGpus() {
  const bool uuids = std::ranges::any_of(
      options_.gpus, [](const std::string& selector) { return absl::StrContains(selector, '-'); });
  Snapshot listing = {.gpus = Merger().Merge(collector_.Identify(uuids))};
  if (!KeepGpus(options_.gpus, listing).ok()) return;
  std::set<std::string> ids;
  for (const Gpu& gpu : listing.gpus) ids.insert(gpu.identity.id);
  collector_.ReadOnly(std::move(ids));
}

absl::StatusOr<Snapshot> LiveSource::Next() {
  constexpr size_t kMostMessages = 256;
  if (first_ && !options_.gpus.empty()) ChooseGpus();
  Round round = collector_.Collect(std::exchange(first_, false) || !options_.wishes.lasting);
  for (const BackendStatus& backend : round.backends) {
    if (backend.state == BackendStatus::State::kFailed && logged_.size() < kMostMessages &&
        logged_.insert(backend.message).second) {
      options_.log(backend.message);
    }
  }
  Snapshot snapshot = {
      .unix_ms = UnixMillis(), .host = host_, .demo = options_.demo, .gpus = merger_.Merge(round)};
  snapshot.backends = std::move(round.backends);
  return snapshot;
}

}  // namespace gpukit
