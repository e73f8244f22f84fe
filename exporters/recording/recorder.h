#ifndef GPUKIT_EXPORTERS_RECORDING_RECORDER_H_
#define GPUKIT_EXPORTERS_RECORDING_RECORDER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "exporters/recording/reader.h"
#include "exporters/recording/writer.h"
#include "platform/log_file/log_file.h"
#include "policy/snapshot.h"

namespace gpukit::recording {

// Keeps a recording going at a path: rotates it, and starts again if someone has truncated, deleted
// or replaced it. Not thread-safe.
class Recorder {
 public:
  struct Options {
    // A file is set aside before it passes either limit, unless it has no snapshot yet.
    std::optional<uint64_t> most_bytes;
    std::optional<int64_t> most_age_ms;  // From its first snapshot.
    Reader::Logger log;
  };

  static absl::StatusOr<Recorder> Open(const std::string& path, Options options);

  // A snapshot past the limits is logged and left out, and is no error.
  absl::Status Append(const Snapshot& snapshot);

  absl::Status Sync() { return writer_->Sync(); }

  // Syncs, and says so if the last snapshots went into a file that is gone.
  absl::Status Finish();

 private:
  Recorder(std::string path, Options options)
      : path_(std::move(path)), options_(std::move(options)) {}

  absl::Status OpenFile();
  absl::Status Recover(int64_t unix_ms);
  absl::Status Rotate();

  std::string path_;
  Options options_;
  std::optional<Writer> writer_;
  uint32_t mode_ = LogFile::kUsualMode;  // A later file is no more open than the last.
  std::optional<int64_t> first_ms_;      // Of the file's first snapshot.
  bool skipping_ = false;
};

}  // namespace gpukit::recording

#endif  // GPUKIT_EXPORTERS_RECORDING_RECORDER_H_
