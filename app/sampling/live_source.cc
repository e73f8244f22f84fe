#include "app/sampling/live_source.h"

#include <cstddef>
#include <utility>

#include "platform/clock.h"
#include "platform/system.h"

namespace gpukit {

LiveSource::LiveSource(const Backends& backends, Options options)
    : options_(std::move(options)), host_(HostName()), collector_(backends, options_.timeout) {}

absl::StatusOr<Snapshot> LiveSource::Next() {
  constexpr size_t kMostMessages = 256;
  Round round = collector_.Collect();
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
