// The difference between two snapshots as the bytes of change.proto, and back.

#ifndef GPUKIT_EXPORTERS_RECORDING_CHANGE_H_
#define GPUKIT_EXPORTERS_RECORDING_CHANGE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "exporters/recording/change.pb.h"
#include "exporters/recording/numbers.h"
#include "policy/snapshot.h"

namespace gpukit::recording {

inline constexpr size_t kMostChangeBytes = 1 << 20;
// Of `gpus` and `rest`, in all the changes to one snapshot. It bounds the reader's memory.
inline constexpr size_t kMostReplacedBytes = 128 << 10;

class ChangeFinder {
 public:
  explicit ChangeFinder(Snapshot first) : last_(std::move(first)) {}

  // The Change from the snapshot before to this one. Nullopt if there is none within the limits,
  // after which this object is of no further use.
  std::optional<std::string> Find(Snapshot next);

 private:
  Snapshot last_;
  size_t replaced_bytes_ = 0;
};

// A snapshot that changes in place, which is far quicker than decoding each.
class ChangingSnapshot {
 public:
  // These take any bytes. After one has returned false, only Start may be called.
  bool Start(const std::string& payload);
  bool Apply(const std::string& change);

  const Snapshot& snapshot() const { return snapshot_; }

 private:
  bool ApplyNumbers();
  bool ReplaceGpus(const std::string& payload);

  Snapshot snapshot_;
  std::vector<Numbers> numbers_;  // For each GPU. They point into `snapshot_`.
  size_t replaced_bytes_ = 0;
  stored::Change change_;
};

}  // namespace gpukit::recording

#endif  // GPUKIT_EXPORTERS_RECORDING_CHANGE_H_
