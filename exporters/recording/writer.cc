#include "exporters/recording/writer.h"

#include "absl/strings/str_cat.h"
#include "exporters/recording/codec.h"
#include "exporters/recording/frame.h"

namespace gpukit::recording {

absl::StatusOr<Writer> Writer::Open(const std::string& path) {
  absl::StatusOr<std::unique_ptr<LogFile>> file = LogFile::OpenToAppend(path);
  if (!file.ok()) return file.status();
  const absl::StatusOr<std::string> start = (*file)->Read(0, 2 * kHeader.size());
  if (!start.ok()) return start.status();
  absl::Status status = CheckHeader(*start, path);
  if (status.ok() && start->size() < kHeader.size()) {
    status = (*file)->Append(kHeader.substr(start->size()));
    // A power cut could otherwise leave zeros, which no later run would take for a recording.
    if (status.ok()) status = (*file)->Sync();
  }
  if (!status.ok()) return status;
  return Writer(*std::move(file));
}

absl::Status Writer::Append(const Snapshot& snapshot) {
  std::string payload = Encode(snapshot);
  if (!HasFewEntries(payload)) {
    return absl::ResourceExhaustedError(
        absl::StrCat("a snapshot of more than ", kMostEntries, " entries is not recorded"));
  }
  const std::string body = ToBody(std::move(payload));
  if (body.size() > kMaxBodyBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("a snapshot of more than ", kMaxBodyBytes >> 20, " MiB is not recorded"));
  }
  return file_->Append('\0' + body + '\0');
}

}  // namespace gpukit::recording
