#ifndef GPUKIT_APP_SAMPLING_SOURCE_H_
#define GPUKIT_APP_SAMPLING_SOURCE_H_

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

}  // namespace gpukit

#endif  // GPUKIT_APP_SAMPLING_SOURCE_H_
