#include "app/top/player.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "policy/snapshot.h"
#include "sampler/gpu_filter.h"

namespace gpukit::top {

using recording::Entry;
using recording::Reader;

absl::StatusOr<std::unique_ptr<Player>> Player::Open(ReadOptions read, FeedState& feeds) {
  read.log = [&feeds](std::string_view message) { feeds.Log(message); };
  absl::StatusOr<Reader> reader = OpenRecording(read);
  if (!reader.ok()) return reader.status();
  if (!reader->Size()) {
    return absl::FailedPreconditionError(read.replay +
                                         " is not a regular file, which top needs to seek");
  }
  absl::StatusOr<Entry> first = reader->Next(0);
  if (!first.ok()) return first.status();
  if (absl::Status status = KeepGpus(read.gpus, first->snapshot); !status.ok()) return status;
  return std::unique_ptr<Player>(
      new Player(*std::move(reader), *std::move(first), std::move(read.gpus), feeds));
}

Player::Player(Reader reader, Entry first, std::vector<std::string> gpus, FeedState& feeds)
    : reader_(std::move(reader)),
      current_(std::move(first)),
      first_end_(current_.end),
      gpus_(std::move(gpus)),
      feeds_(feeds) {}

bool Player::Found(const absl::Status& status) {
  if (!status.ok() && !absl::IsOutOfRange(status)) feeds_.Stop(status);
  return status.ok();
}

bool Player::Forward() {
  // A recorder may still be appending.
  const uint64_t size = Size();
  if (exhausted_size_ == size) return false;
  absl::StatusOr<Entry> next = reader_.Next(current_.end);
  exhausted_size_ = next.ok() ? std::nullopt : std::optional(size);
  if (!Found(next.status())) return false;
  current_ = *std::move(next);
  if (history_) history_->Add(current_.snapshot);
  return true;
}

bool Player::MoveTo(absl::StatusOr<Entry> entry) {
  if (!Found(entry.status())) return false;
  current_ = *std::move(entry);
  history_.reset();
  exhausted_size_.reset();
  return true;
}

void Player::Jump(bool forward) {
  const uint64_t tenth = std::max<uint64_t>((Size() - std::min(Size(), reader_.Start())) / 10, 1);
  const uint64_t from = current_.begin;
  if (forward) {
    if (!MoveTo(reader_.Find(from + std::max(tenth, current_.end - from)))) Seek(Action::kEnd);
    return;
  }
  MoveTo(reader_.Find(from - std::min(tenth, from)));
  if (current_.begin == from) MoveTo(reader_.Previous(from));
}

void Player::Seek(Action action) {
  constexpr int kSkip = 10;
  const int steps = action == Action::kSkipBack || action == Action::kSkipForward ? kSkip : 1;
  switch (action) {
    case Action::kStepBack:
    case Action::kSkipBack:
      for (int i = 0; i < steps && MoveTo(reader_.Previous(current_.begin));) ++i;
      break;
    case Action::kStepForward:
    case Action::kSkipForward:
      for (int i = 0; i < steps && Forward();) ++i;
      break;
    case Action::kJumpBack:
    case Action::kJumpForward:
      Jump(action == Action::kJumpForward);
      break;
    case Action::kStart:
      MoveTo(reader_.Next(0));
      break;
    case Action::kEnd: {
      const uint64_t size = Size();
      if (MoveTo(reader_.Previous(size))) exhausted_size_ = size;
      break;
    }
    default:
      break;
  }
}

void Player::Publish() {
  if (!history_) {
    history_.emplace().Add(current_.snapshot);
    for (uint64_t begin = current_.begin; history_->size() < History::kCapacity;) {
      const absl::StatusOr<Entry> older = reader_.Previous(begin);
      if (!Found(older.status())) break;
      history_->AddOlder(older->snapshot);
      begin = older->begin;
    }
  }
  Machine machine = {
      .state = Machine::State::kUp, .snapshot = current_.snapshot, .history = *history_};
  KeepGpus(gpus_, machine.snapshot).IgnoreError();  // The GPU had left by then.
  const uint64_t size = Size();
  const bool at_end = exhausted_size_ || current_.end >= size;
  const auto since_first = [&](uint64_t end) {
    return static_cast<double>(end - std::min(end, first_end_));
  };
  const double position = at_end ? 1 : since_first(current_.end) / std::max(since_first(size), 1.0);
  feeds_.Publish(0, std::move(machine), Playhead{position, at_end});
}

void Player::Run() {
  Publish();
  FeedState::Clock::time_point beat = FeedState::Clock::now();
  while (const std::optional<std::vector<Action>> seeks = feeds_.Wait(beat)) {
    const bool was_exhausted = exhausted_size_.has_value();
    if (seeks->empty() && !Forward() && was_exhausted) continue;
    for (const Action action : *seeks) Seek(action);
    Publish();
  }
}

}  // namespace gpukit::top
