#include "exporters/recording/chain.h"

#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "exporters/recording/codec.h"
#include "exporters/recording/frame.h"

namespace gpukit::recording {
namespace {

// No payload of version 1 starts with these, which would be tags of the field number 0.
constexpr char kKey = 1;
constexpr char kChange = 2;

}  // namespace

bool IsChange(std::string_view payload) { return payload.starts_with(kChange); }

absl::StatusOr<std::string> PlainPayload(const Snapshot& snapshot) {
  std::string payload = Encode(snapshot);
  if (!HasFewEntries(payload)) {
    return absl::ResourceExhaustedError(
        absl::StrCat("a snapshot of more than ", kMostEntries, " entries is not recorded"));
  }
  // Neither stuffing nor compression adds a hundredth.
  if (payload.size() + payload.size() / 100 > kMaxBodyBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("a snapshot of more than ", kMaxBodyBytes >> 20, " MiB is not recorded"));
  }
  return payload;
}

absl::StatusOr<std::string> ChainEncoder::Encode(const Snapshot& snapshot) {
  std::optional<std::string> change;
  if (finder_ && length_ < kChainLength) change = finder_->Find(snapshot);
  std::string payload;
  if (change) {
    payload = kChange + link_ + compressor_.Compress(*change);
    ++length_;
  } else {
    finder_.reset();
    absl::StatusOr<std::string> whole = PlainPayload(snapshot);
    if (!whole.ok()) return whole;
    compressor_.Restart();
    payload = kKey + compressor_.Compress(*whole);
    finder_.emplace(snapshot);
    length_ = 1;
  }
  link_ = Checksum(payload);
  return payload;
}

const Snapshot* ChainDecoder::Decode(const std::string& payload) {
  const size_t length = std::exchange(length_, 0);
  if (!payload.starts_with(kKey) && !IsChange(payload)) {
    plain_ = recording::Decode(payload);
    return plain_ ? &*plain_ : nullptr;
  }
  const std::string_view rest = std::string_view(payload).substr(1);
  if (IsChange(payload)) {
    if (length == 0 || length == kLongestChain || !rest.starts_with(link_) ||
        !decompressor_.Decompress(rest.substr(link_.size()), kMostChangeBytes, message_) ||
        !current_.Apply(message_)) {
      return nullptr;
    }
    length_ = length + 1;
  } else {
    decompressor_.Restart();
    if (!decompressor_.Decompress(rest, kMaxBodyBytes, message_) || !current_.Start(message_)) {
      return nullptr;
    }
    length_ = 1;
  }
  link_ = Checksum(payload);
  return &current_.snapshot();
}

}  // namespace gpukit::recording
