#include "exporters/recording/reader.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/str_cat.h"
#include "exporters/recording/frame.h"

namespace gpukit::recording {
namespace {

constexpr size_t kBlockBytes = 64 << 10;

std::optional<std::string> PayloadOf(std::string_view body) {
  return body.size() > kMaxBodyBytes ? std::nullopt : FromBody(body);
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

absl::Status Reader::CatchUp(uint64_t offset) {
  decoder_->Break();
  uint64_t begin = offset;
  for (size_t length = 1;; ++length) {
    const absl::StatusOr<Body> body = BodyBefore(begin);
    if (!body.ok()) return body.status();
    const std::optional<std::string> payload = PayloadOf(body->bytes);
    if (!payload || length == kLongestChain) return absl::OkStatus();
    begin = body->begin;
    if (!IsChange(*payload)) break;
  }
  while (true) {
    const absl::StatusOr<Body> body = BodyFrom(begin);
    if (!body.ok()) return body.status();
    const std::optional<std::string> payload = PayloadOf(body->bytes);
    if (body->begin >= offset || !payload || decoder_->Decode(*payload) == nullptr) {
      return absl::OkStatus();
    }
    begin = body->end;
  }
}

absl::StatusOr<const Snapshot*> Reader::Decode(const Body& body, uint64_t since) {
  const std::optional<std::string> payload = PayloadOf(body.bytes);
  const uint64_t until = std::exchange(decoded_until_, body.end);
  if (!payload) {
    decoder_->Break();
    return nullptr;
  }
  const bool follows_on = since == until || since == until + 1;
  if (IsChange(*payload) && !follows_on && file_->Size()) {
    if (absl::Status status = CatchUp(body.begin); !status.ok()) return status;
  }
  return decoder_->Decode(*payload);
}

absl::StatusOr<Reader::Found> Reader::Scan(uint64_t offset, bool log_damage) {
  uint64_t sound_until = offset;
  while (true) {
    const absl::StatusOr<Body> body = BodyFrom(offset);
    if (!body.ok()) return body.status();
    if (body->bytes.empty() || body->begin > stop_) {
      if (log_damage) LogDamage(sound_until, std::min(body->end, stop_), body->bytes.empty());
      return absl::OutOfRangeError(file_->path() + " holds no further snapshot");
    }
    const absl::StatusOr<const Snapshot*> snapshot = Decode(*body, offset);
    if (!snapshot.ok()) return snapshot.status();
    if (*snapshot != nullptr) {
      if (log_damage) LogDamage(sound_until, body->begin - 1, /*at_end=*/false);
      if (period_.Holds((*snapshot)->unix_ms)) {
        return Found{*snapshot, body->begin - 1, body->end + 1};
      }
      sound_until = body->end + 1;
    }
    // Recordings may be joined with cat.
    if (IsHeader(body->bytes) && body->begin == sound_until) sound_until = body->end;
    offset = body->end;
  }
}

absl::StatusOr<Reader::Found> Reader::ScanOn(uint64_t offset) {
  absl::StatusOr<Found> found = Scan(std::max<uint64_t>({offset, start_, kHeader.size()}), true);
  if (offset > 0 || !absl::IsOutOfRange(found.status())) return found;
  return absl::OutOfRangeError(
      absl::StrCat(path(), " holds no snapshot", period_ == Period() ? "" : " of that time"));
}

absl::StatusOr<Reader::Found> Reader::ScanFromAnywhere(uint64_t offset) {
  offset = std::max(offset, start_);
  // What is left of a frame that begins earlier could be a body that someone put into a payload.
  while (true) {
    const absl::StatusOr<std::string_view> bytes = BytesFrom(offset);
    if (!bytes.ok()) return bytes.status();
    if (bytes->empty() || bytes->front() == '\0') return Scan(offset, /*log_damage=*/false);
    offset += std::min(bytes->find('\0'), bytes->size());
  }
}

absl::StatusOr<Reader::Found> Reader::ScanBack(uint64_t offset, bool log_damage) {
  uint64_t sound_from = offset;
  const bool from_end = offset == file_->Size();
  while (true) {
    const absl::StatusOr<Body> body = BodyBefore(offset);
    if (!body.ok()) return body.status();
    if (body->bytes.empty() || body->begin < start_) {
      if (log_damage) LogDamage(std::max<uint64_t>(kHeader.size(), start_), sound_from, from_end);
      return absl::OutOfRangeError(file_->path() + " holds no earlier snapshot");
    }
    const absl::StatusOr<const Snapshot*> snapshot = Decode(*body, body->begin);
    if (!snapshot.ok()) return snapshot.status();
    if (*snapshot != nullptr) {
      if (log_damage) LogDamage(body->end + 1, sound_from, from_end);
      if (period_.Holds((*snapshot)->unix_ms)) {
        return Found{*snapshot, body->begin - 1, body->end + 1};
      }
      sound_from = body->begin - 1;
    }
    if (IsHeader(body->bytes) && body->end == sound_from) sound_from = body->begin;
    offset = body->begin;
  }
}

absl::StatusOr<Entry> Reader::Copy(const absl::StatusOr<Found>& found) {
  if (!found.ok()) return found.status();
  return Entry{*found->snapshot, found->begin, found->end};
}

absl::StatusOr<Entry> Reader::Next(uint64_t offset) { return Copy(ScanOn(offset)); }
absl::StatusOr<Entry> Reader::Find(uint64_t offset) { return Copy(ScanFromAnywhere(offset)); }
absl::StatusOr<Entry> Reader::Previous(uint64_t offset) { return Copy(ScanBack(offset, true)); }

absl::StatusOr<const Snapshot*> Reader::Advance(uint64_t& offset) {
  const absl::StatusOr<Found> found = ScanOn(offset);
  if (!found.ok()) return found.status();
  offset = found->end;
  return found->snapshot;
}

std::optional<uint64_t> Reader::Size() const {
  const std::optional<uint64_t> size = file_->Size();
  return size ? std::optional(std::min(*size, stop_)) : std::nullopt;
}

absl::StatusOr<Period> Reader::Ends() {
  const absl::StatusOr<Found> first = Scan(kHeader.size(), /*log_damage=*/false);
  if (absl::IsOutOfRange(first.status()))
    return absl::OutOfRangeError(path() + " holds no snapshot");
  if (!first.ok()) return first.status();
  const int64_t from_ms = first->snapshot->unix_ms;
  const absl::StatusOr<Found> last = ScanBack(Size().value_or(0), /*log_damage=*/false);
  if (!last.ok()) return last.status();
  return Period{from_ms, last->snapshot->unix_ms};
}

absl::StatusOr<bool> Reader::SeemsOrdered(uint64_t size) {
  constexpr uint64_t kSamples = 64;
  const absl::StatusOr<Period> ends = Ends();
  if (!ends.ok()) return ends.status();
  int64_t latest = ends->from_ms;
  for (uint64_t i = 1, offset = 0; i < kSamples; ++i) {
    const absl::StatusOr<Found> found = ScanFromAnywhere(std::max(size / kSamples * i, offset));
    if (absl::IsOutOfRange(found.status())) break;
    if (!found.ok()) return found.status();
    if (found->snapshot->unix_ms < std::exchange(latest, found->snapshot->unix_ms)) return false;
    offset = found->end;
  }
  return latest <= ends->to_ms;
}

absl::StatusOr<std::optional<uint64_t>> Reader::FirstAfter(int64_t unix_ms, uint64_t size) {
  std::optional<uint64_t> first;
  for (uint64_t low = 0, high = size; low < high;) {
    const uint64_t middle = low + (high - low) / 2;
    const absl::StatusOr<Found> found = ScanFromAnywhere(middle);
    if (!found.ok() && !absl::IsOutOfRange(found.status())) return found.status();
    if (found.ok() && found->snapshot->unix_ms <= unix_ms) {
      low = found->end;
      continue;
    }
    if (found.ok()) first = found->begin;
    high = middle;
  }
  return first;
}

absl::StatusOr<Entry> Reader::At(int64_t unix_ms) {
  const uint64_t size = Size().value_or(0);
  const bool has_sought = start_ > 0 || stop_ != UINT64_MAX;
  const absl::StatusOr<bool> ordered = has_sought ? true : SeemsOrdered(size);
  if (!ordered.ok()) return ordered.status();
  absl::StatusOr<std::optional<uint64_t>> begin = std::nullopt;
  if (*ordered) begin = FirstAfter(std::max(unix_ms, INT64_MIN + 1) - 1, size);
  if (!begin.ok()) return begin.status();
  int64_t earliest = INT64_MAX;
  for (uint64_t offset = 0; !*ordered;) {
    const absl::StatusOr<Found> found = ScanOn(offset);
    if (absl::IsOutOfRange(found.status())) break;
    if (!found.ok()) return found.status();
    offset = found->end;
    if (found->snapshot->unix_ms < unix_ms || found->snapshot->unix_ms >= earliest) continue;
    earliest = found->snapshot->unix_ms;
    begin = found->begin;
  }
  const std::optional<uint64_t> place = *begin;
  if (!place) return absl::OutOfRangeError(path() + " holds no snapshot that late");
  return Find(*place);
}

absl::Status Reader::Select(Period period) {
  const std::optional<uint64_t> size = file_->Size();
  const absl::StatusOr<bool> ordered = size && period != Period() ? SeemsOrdered(*size) : false;
  if (!ordered.ok()) return ordered.status();
  if (*ordered) {
    const auto first = FirstAfter(std::max(period.from_ms, INT64_MIN + 1) - 1, *size);
    if (!first.ok()) return first.status();
    const auto beyond = FirstAfter(period.to_ms, *size);
    if (!beyond.ok()) return beyond.status();
    start_ = period.from_ms == INT64_MIN ? 0 : first->value_or(*size);
    stop_ = beyond->value_or(UINT64_MAX);
  }
  period_ = period;
  return absl::OkStatus();
}

}  // namespace gpukit::recording
