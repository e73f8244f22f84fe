#include "exporters/recording/writer.h"

#include <algorithm>

#include "exporters/recording/frame.h"

namespace gpukit::recording {

absl::StatusOr<Writer> Writer::Open(const std::string& path, uint32_t mode) {
  absl::StatusOr<std::unique_ptr<LogFile>> file = LogFile::OpenToAppend(path, mode);
  if (!file.ok()) return file.status();
  const uint64_t size = (*file)->Size().value_or(0);
  const absl::StatusOr<std::string> start = (*file)->Read(0, 2 * kHeader.size());
  if (!start.ok()) return start.status();
  absl::Status status = CheckHeader(*start, path);
  const bool compresses = kHeader.starts_with(start->substr(0, kHeader.size()));
  if (status.ok() && start->size() < kHeader.size()) {
    status = (*file)->Append((compresses ? kHeader : kHeaderOfVersion1).substr(start->size()));
    // A power cut could otherwise leave zeros, which no later run would take for a recording.
    if (status.ok()) status = (*file)->Sync();
  }
  if (!status.ok()) return status;
  return Writer(*std::move(file), compresses, std::max<uint64_t>(size, kHeader.size()));
}

std::string_view Writer::Disturbance() const {
  if (!file_->IsAtItsPath()) return "was deleted or moved";
  const uint64_t size = file_->Size().value_or(size_);
  if (size == size_) return "";
  return size < size_ ? "was truncated" : "was written to by another process";
}

absl::Status Writer::Append(const Snapshot& snapshot, uint64_t most_bytes) {
  absl::StatusOr<std::string> payload =
      compresses_ ? encoder_.Encode(snapshot) : PlainPayload(snapshot);
  if (!payload.ok()) return payload.status();
  const std::string frame = '\0' + ToBody(*std::move(payload)) + '\0';
  absl::Status status = size_ + frame.size() > most_bytes
                            ? absl::OutOfRangeError(file_->path() + " is full")
                            : file_->Append(frame);
  if (!status.ok()) {
    encoder_.Restart();
    return status;
  }
  size_ += frame.size();
  // The file was emptied just before the write. The frame alone would make it no recording.
  if (file_->Size() == frame.size()) {
    const absl::StatusOr<std::string> all = file_->Read(0, frame.size());
    if (all.ok() && *all == frame) return file_->Clear();
  }
  return absl::OkStatus();
}

}  // namespace gpukit::recording
