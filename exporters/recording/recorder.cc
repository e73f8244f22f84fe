#include "exporters/recording/recorder.h"

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "platform/log_file/log_file.h"

namespace gpukit::recording {
namespace {

std::filesystem::path PathOf(const std::string& utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

// "night.gpukit" becomes "night-20270103T012500.000Z.gpukit", or the next that does not exist.
std::string DatedPath(std::string_view path, int64_t unix_ms) {
  const size_t name = path.find_last_of("/\\") + 1;
  const size_t dot = path.rfind('.');
  const size_t stem = dot != std::string_view::npos && dot > name ? dot : path.size();
  const absl::Time time = absl::FromUnixMillis(unix_ms);
  for (int later = 0;; ++later) {
    const std::string stamp = absl::FormatTime(
        "-%Y%m%dT%H%M%E3SZ", time + absl::Milliseconds(later), absl::UTCTimeZone());
    std::string dated = absl::StrCat(path.substr(0, stem), stamp, path.substr(stem));
    if (!LogFile::Same(dated, dated)) return dated;
  }
}

}  // namespace

absl::StatusOr<Recorder> Recorder::Open(const std::string& path, Options options) {
  Recorder recorder(path, std::move(options));
  if (absl::Status status = recorder.OpenFile(); !status.ok()) return status;
  // Rotation is to rename the file, and not a link to it.
  if (std::error_code error; std::filesystem::is_symlink(PathOf(path), error)) {
    const std::u8string target = std::filesystem::canonical(PathOf(path), error).u8string();
    if (!error) recorder.path_.assign(target.begin(), target.end());
  }
  if (!recorder.writer_->compresses()) {
    recorder.options_.log(
        path + " stays in format version 1, which is not compressed; a new file would be smaller");
  }
  return recorder;
}

absl::Status Recorder::OpenFile() {
  if (writer_) mode_ = writer_->Mode();
  writer_.reset();  // It holds the lock.
  first_ms_.reset();
  absl::StatusOr<Writer> writer = Writer::Open(path_, mode_);
  if (!writer.ok()) return writer.status();
  writer_ = *std::move(writer);
  if (absl::StatusOr<Reader> reader = Reader::Open(path_, [](std::string_view) {}); reader.ok()) {
    if (const absl::StatusOr<Entry> first = reader->Next(0); first.ok()) {
      first_ms_ = first->snapshot.unix_ms;
    }
  }
  return absl::OkStatus();
}

absl::Status Recorder::Recover(int64_t unix_ms) {
  const std::string_view disturbance = writer_->Disturbance();
  if (disturbance.empty()) return absl::OkStatus();
  std::string message = absl::StrCat(path_, " ", disturbance);
  std::error_code ignored;  // OpenFile says what is wrong.
  std::filesystem::create_directories(PathOf(path_).parent_path(), ignored);
  absl::Status status = OpenFile();
  if (!status.ok()) {
    // What is at the path now is someone else's.
    absl::StrAppend(&message, ", and ", status.message());
    path_ = DatedPath(path_, unix_ms);
    status = OpenFile();
  }
  options_.log(status.ok() ? absl::StrCat(message, "; recording goes on in ", path_) : message);
  return status;
}

absl::Status Recorder::Rotate() {
  if (absl::Status status = writer_->Sync(); !status.ok()) return status;
  const std::string dated = DatedPath(path_, *first_ms_);
  if (std::rename(path_.c_str(), dated.c_str()) != 0 && errno != ENOENT) {
    const int error = errno;
    return absl::UnknownError(
        absl::ErrnoToStatus(error, absl::StrCat("cannot rename ", path_, " to ", dated)).message());
  }
  return OpenFile();
}

absl::Status Recorder::Append(const Snapshot& snapshot) {
  absl::Status status = Recover(snapshot.unix_ms);
  if (!status.ok()) return status;
  const bool too_old = first_ms_ && options_.most_age_ms &&
                       static_cast<double>(snapshot.unix_ms) - static_cast<double>(*first_ms_) >=
                           static_cast<double>(*options_.most_age_ms);
  const uint64_t most_bytes = first_ms_ ? options_.most_bytes.value_or(UINT64_MAX) : UINT64_MAX;
  if (!too_old) status = writer_->Append(snapshot, most_bytes);
  if (too_old || absl::IsOutOfRange(status)) {
    if (status = Rotate(); !status.ok()) return status;
    status = writer_->Append(snapshot);
  }
  if (status.ok() && !first_ms_) first_ms_ = snapshot.unix_ms;
  if (!status.ok() && !absl::IsResourceExhausted(status)) return status;
  if (!std::exchange(skipping_, !status.ok()) && skipping_) options_.log(status.message());
  return absl::OkStatus();
}

absl::Status Recorder::Finish() {
  if (const std::string_view disturbance = writer_->Disturbance(); !disturbance.empty()) {
    options_.log(absl::StrCat(path_, " ", disturbance));
  }
  return Sync();
}

}  // namespace gpukit::recording
