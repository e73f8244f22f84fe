#ifndef GPUKIT_SAMPLER_SOURCE_H_
#define GPUKIT_SAMPLER_SOURCE_H_

#include <chrono>
#include <functional>

#include "absl/status/statusor.h"
#include "policy/snapshot.h"

namespace gpukit {

// Where a command gets its snapshots. Not thread-safe.
class SnapshotSource {
 public:
  virtual ~SnapshotSource() = default;

  // Samples now, or takes the next snapshot of a recording; OutOfRange is its end.
  virtual absl::StatusOr<Snapshot> Next() = 0;

  // False for a recording, where waiting changes nothing.
  virtual bool live() const = 0;
};

// The time between the two samples that a first rate needs.
inline constexpr std::chrono::nanoseconds kRateWindow = std::chrono::milliseconds(200);

// Samples again after `window` if the first sample has a GPU that `lacks_rates`.
absl::StatusOr<Snapshot> FirstSnapshot(
    SnapshotSource& source, std::chrono::nanoseconds window = kRateWindow,
    const std::function<bool(const Gpu&)>& lacks_rates = HasSeededValues);

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_SOURCE_H_
