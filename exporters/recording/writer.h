#ifndef GPUKIT_EXPORTERS_RECORDING_WRITER_H_
#define GPUKIT_EXPORTERS_RECORDING_WRITER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "exporters/recording/chain.h"
#include "platform/log_file/log_file.h"
#include "policy/snapshot.h"

namespace gpukit::recording {

// Appends to a recording, and never changes a byte that was there. Not thread-safe.
class Writer {
 public:
  // Starts a recording if the file is missing or empty. Refuses any other file that is not a
  // recording of a known version, and one that has a writer.
  static absl::StatusOr<Writer> Open(const std::string& path, uint32_t mode = LogFile::kUsualMode);

  // A file of version 1 stays one, so that the release which began it can still read it.
  bool compresses() const { return compresses_; }

  uint64_t size() const { return size_; }

  // What someone else has done to the file, such as "was deleted or moved"; empty if nothing.
  // After that, open the path again.
  std::string_view Disturbance() const;

  // ResourceExhausted is a snapshot too large for a frame; later ones may fit. With OutOfRange,
  // nothing was written, as the file would have grown past `most_bytes`.
  absl::Status Append(const Snapshot& snapshot, uint64_t most_bytes = UINT64_MAX);

  uint32_t Mode() const { return file_->Mode(); }

  absl::Status Sync() { return file_->Sync(); }

 private:
  Writer(std::unique_ptr<LogFile> file, bool compresses, uint64_t size)
      : file_(std::move(file)), compresses_(compresses), size_(size) {}

  std::unique_ptr<LogFile> file_;
  bool compresses_;
  uint64_t size_;  // What the file has if nobody else has changed it.
  ChainEncoder encoder_;
};

}  // namespace gpukit::recording

#endif  // GPUKIT_EXPORTERS_RECORDING_WRITER_H_
