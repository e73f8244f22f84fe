#include "exporters/recording/reader.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/str_cat.h"
#include "exporters/recording/codec.h"
#include "exporters/recording/frame.h"

namespace gpukit::recording {
namespace {

constexpr size_t kBlockBytes = 64 << 10;

std::optional<Snapshot> Parse(std::string_view body) {
  if (body.size() > kMaxBodyBytes) return std::nullopt;
  const std::optional<std::string> payload = FromBody(body);
  return payload ? Decode(*payload) : std::nullopt;
}

}  // namespace

Reader::Reader(std::unique_ptr<LogFile> file, Logger log)
    : file_(std::move(file)), log_(std::move(log)) {}

absl::StatusOr<Reader> Reader::Open(const std::string& path, Logger log) {
  absl::StatusOr<std::unique_ptr<LogFile>> file = LogFile::OpenToRead(path);
  if (!file.ok()) return file.status();
  Reader reader(*std::move(file), std::move(log));
  while (reader.block_.size() < kHeader.size()) {
    const absl::StatusOr<std::string> more = reader.file_->Read(reader.block_.size(), kBlockBytes);
    if (!more.ok()) return more.status();
    if (more->empty()) break;
    reader.block_ += *more;
  }
  if (absl::Status status = CheckHeader(reader.block_, path); !status.ok()) return status;
  return reader;
}

absl::StatusOr<std::string_view> Reader::BytesFrom(uint64_t offset) {
  if (offset < block_begin_ || offset >= block_begin_ + block_.size()) {
    absl::StatusOr<std::string> block = file_->Read(offset, kBlockBytes);
    if (!block.ok()) return block.status();
    block_ = *std::move(block);
    block_begin_ = offset;
  }
  return std::string_view(block_).substr(offset - block_begin_);
}

absl::StatusOr<std::string_view> Reader::BytesBefore(uint64_t offset) {
  if (offset <= block_begin_ || offset > block_begin_ + block_.size()) {
    const uint64_t size = std::min<uint64_t>(offset, kBlockBytes);
    absl::StatusOr<std::string> block = file_->Read(offset - size, size);
    if (!block.ok()) return block.status();
    if (block->size() < size) return absl::DataLossError(file_->path() + " has shrunk");
    block_ = *std::move(block);
    block_begin_ = offset - size;
  }
  return std::string_view(block_).substr(0, offset - block_begin_);
}

absl::StatusOr<Reader::Body> Reader::BodyFrom(uint64_t offset) {
  Body body = {offset, offset};
  while (true) {
    absl::StatusOr<std::string_view> bytes = BytesFrom(body.end);
    if (!bytes.ok()) return bytes.status();
    if (bytes->empty()) return body;
    if (body.bytes.empty()) {
      const size_t zeros = std::min(bytes->find_first_not_of('\0'), bytes->size());
      bytes->remove_prefix(zeros);
      body.begin = body.end += zeros;
    }
    const std::string_view part = bytes->substr(0, bytes->find('\0'));
    if (body.bytes.size() <= kMaxBodyBytes) body.bytes += part;
    body.end += part.size();
    if (part.size() < bytes->size()) return body;
  }
}

absl::StatusOr<Reader::Body> Reader::BodyBefore(uint64_t offset) {
  bool inside = false;
  uint64_t end = 0;
  while (offset > kHeader.size()) {
    const absl::StatusOr<std::string_view> bytes = BytesBefore(offset);
    if (!bytes.ok()) return bytes.status();
    const size_t found = inside ? bytes->rfind('\0') : bytes->find_last_not_of('\0');
    if (found == std::string_view::npos) {
      offset -= bytes->size();
      continue;
    }
    offset -= bytes->size() - found - 1;
    if (inside) return BodyFrom(offset);
    inside = true;
    end = offset;
  }
  // The first frame may have lost the zero before it.
  return end > kHeader.size() ? BodyFrom(kHeader.size()) : Body{};
}

void Reader::LogDamage(uint64_t begin, uint64_t end, bool at_end) const {
  if (end <= begin) return;
  log_(at_end ? absl::StrCat(file_->path(), ": the last ", end - begin,
                             " bytes hold no whole snapshot")
              : absl::StrCat(file_->path(), ": skipped ", end - begin, " damaged bytes at offset ",
                             begin));
}

absl::StatusOr<Entry> Reader::Scan(uint64_t offset, bool log_damage) {
  uint64_t sound_until = offset;
  while (true) {
    const absl::StatusOr<Body> body = BodyFrom(offset);
    if (!body.ok()) return body.status();
    if (body->bytes.empty()) {
      if (log_damage) LogDamage(sound_until, body->end, /*at_end=*/true);
      return absl::OutOfRangeError(file_->path() + " holds no further snapshot");
    }
    if (std::optional<Snapshot> snapshot = Parse(body->bytes)) {
      if (log_damage) LogDamage(sound_until, body->begin - 1, /*at_end=*/false);
      return Entry{*std::move(snapshot), body->begin - 1, body->end + 1};
    }
    // Recordings may be joined with cat.
    if (body->bytes == kHeader && body->begin == sound_until) sound_until = body->end;
    offset = body->end;
  }
}

absl::StatusOr<Entry> Reader::Next(uint64_t offset) {
  absl::StatusOr<Entry> entry = Scan(std::max<uint64_t>(offset, kHeader.size()), true);
  if (offset > 0 || !absl::IsOutOfRange(entry.status())) return entry;
  return absl::OutOfRangeError(file_->path() + " holds no snapshot");
}

absl::StatusOr<Entry> Reader::Find(uint64_t offset) {
  // What is left of a frame that begins earlier could be a body that someone put into a payload.
  while (true) {
    const absl::StatusOr<std::string_view> bytes = BytesFrom(offset);
    if (!bytes.ok()) return bytes.status();
    if (bytes->empty() || bytes->front() == '\0') return Scan(offset, /*log_damage=*/false);
    offset += std::min(bytes->find('\0'), bytes->size());
  }
}

absl::StatusOr<Entry> Reader::Previous(uint64_t offset) {
  uint64_t sound_from = offset;
  const bool from_end = offset == Size();
  while (true) {
    const absl::StatusOr<Body> body = BodyBefore(offset);
    if (!body.ok()) return body.status();
    if (body->bytes.empty()) {
      LogDamage(kHeader.size(), sound_from, from_end);
      return absl::OutOfRangeError(file_->path() + " holds no earlier snapshot");
    }
    if (std::optional<Snapshot> snapshot = Parse(body->bytes)) {
      LogDamage(body->end + 1, sound_from, from_end);
      return Entry{*std::move(snapshot), body->begin - 1, body->end + 1};
    }
    if (body->bytes == kHeader && body->end == sound_from) sound_from = body->begin;
    offset = body->begin;
  }
}

}  // namespace gpukit::recording
