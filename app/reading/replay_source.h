#ifndef GPUKIT_APP_READING_REPLAY_SOURCE_H_
#define GPUKIT_APP_READING_REPLAY_SOURCE_H_

#include <cstdint>
#include <utility>

#include "absl/status/statusor.h"
#include "exporters/recording/reader.h"
#include "policy/snapshot.h"
#include "sampler/source.h"

namespace gpukit {

// The snapshots of a recording, first to last.
class ReplaySource : public SnapshotSource {
 public:
  explicit ReplaySource(recording::Reader reader) : reader_(std::move(reader)) {}

  absl::StatusOr<Snapshot> Next() override {
    // Reading a torn tail again would log it again.
    if (!end_.ok()) return end_;
    absl::StatusOr<recording::Entry> entry = reader_.Next(offset_);
    if (!entry.ok()) return end_ = entry.status();
    offset_ = entry->end;
    return std::move(entry->snapshot);
  }

  bool live() const override { return false; }

 private:
  recording::Reader reader_;
  uint64_t offset_ = 0;
  absl::Status end_;
};

}  // namespace gpukit

#endif  // GPUKIT_APP_READING_REPLAY_SOURCE_H_
