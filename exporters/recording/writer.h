#ifndef GPUKIT_EXPORTERS_RECORDING_WRITER_H_
#define GPUKIT_EXPORTERS_RECORDING_WRITER_H_

#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "platform/log_file/log_file.h"
#include "policy/snapshot.h"

namespace gpukit::recording {

// Appends to a recording, and never changes a byte that was there. Not thread-safe.
class Writer {
 public:
  // Starts a recording if the file is missing or empty. Refuses any other file that is not a
  // recording of this format, and one that has a writer.
  static absl::StatusOr<Writer> Open(const std::string& path);

  // ResourceExhausted is a snapshot too large for a frame; later ones may fit.
  absl::Status Append(const Snapshot& snapshot);

  absl::Status Sync() { return file_->Sync(); }

 private:
  explicit Writer(std::unique_ptr<LogFile> file) : file_(std::move(file)) {}

  std::unique_ptr<LogFile> file_;
};

}  // namespace gpukit::recording

#endif  // GPUKIT_EXPORTERS_RECORDING_WRITER_H_
