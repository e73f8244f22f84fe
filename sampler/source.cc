#include "sampler/source.h"

#include <algorithm>

#include "platform/system.h"

namespace gpukit {

absl::StatusOr<Snapshot> FirstSnapshot(SnapshotSource& source, std::chrono::nanoseconds window,
                                       const std::function<bool(const Gpu&)>& lacks_rates) {
  absl::StatusOr<Snapshot> snapshot = source.Next();
  const bool again = snapshot.ok() && source.live() && window.count() > 0 &&
                     std::ranges::any_of(snapshot->gpus, lacks_rates) && SleepUnlessStopped(window);
  return again ? source.Next() : snapshot;
}

}  // namespace gpukit
