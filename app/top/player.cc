#include "app/top/player.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "app/top/events.h"
#include "platform/local_time.h"
#include "platform/time_text.h"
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
    if (!MoveTo(reader_.Find(from + std::max(tenth, current_.end - from)))) Seek({Action::kEnd});
    return;
  }
  MoveTo(reader_.Find(from - std::min(tenth, from)));
  if (current_.begin == from) MoveTo(reader_.Previous(from));
}

void Player::Seek(const Request& request) {
  const Action action = request.action;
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
    case Action::kGoTo:
      GoTo(request.text);
      break;
    case Action::kNextEvent:
    case Action::kPreviousEvent:
      GoToEvent(action == Action::kNextEvent);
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

void Player::GoTo(const std::string& typed) {
  const std::optional<Moment> moment = ParseMoment(typed);
  if (!moment) {
    return feeds_.Notify(
        absl::StrCat("'", typed, "' is not a time such as 14:30, 2027-01-03 14:30, +10m or -1h"));
  }
  const absl::StatusOr<Entry> first = reader_.Next(0);
  const absl::StatusOr<Entry> last = reader_.Previous(Size());
  if (!Found(first.status()) || !Found(last.status())) return;
  const int64_t from_ms = first->snapshot.unix_ms;
  const int64_t to_ms = last->snapshot.unix_ms;
  if (MoveTo(reader_.At(moment->Resolve(from_ms, to_ms)))) return;
  constexpr char kFormat[] = "%Y-%m-%d %H:%M:%S";
  feeds_.Notify(absl::StrCat("The recording goes from ", FormatLocalTime(kFormat, from_ms), " to ",
                             FormatLocalTime(kFormat, to_ms)));
}

void Player::GoToEvent(bool forward) {
  const int64_t now_ms = current_.snapshot.unix_ms;
  // A file that grows is read again only when the known events are used up.
  const bool used_up = events_.empty() || events_.back().unix_ms <= now_ms;
  if (const uint64_t size = Size(); used_up && size != events_size_) {
    absl::StatusOr<std::vector<Event>> found = FindEvents(reader_, gpus_, feeds_);
    if (absl::IsCancelled(found.status())) return feeds_.Notify("");
    if (!Found(found.status())) return;
    events_ = *std::move(found);
    events_size_ = size;
  }
  const auto present = std::ranges::equal_range(events_, now_ms, {}, &Event::unix_ms);
  if (forward ? present.end() == events_.end() : present.begin() == events_.begin()) {
    return feeds_.Notify(forward ? "No later event" : "No earlier event");
  }
  const int64_t then_ms = (forward ? present.end() : present.begin() - 1)->unix_ms;
  if (!MoveTo(reader_.At(then_ms))) return;
  const auto found = std::ranges::equal_range(events_, then_ms, {}, &Event::unix_ms);
  std::string notice =
      absl::StrCat("Event ", found.begin() - events_.begin() + 1, " of ", events_.size());
  for (const Event& event : found) {
    absl::StrAppend(&notice, &event == &found.front() ? ": " : "; ",
                    event.gpu ? absl::StrCat("GPU ", *event.gpu, ": ") : "", event.text);
  }
  feeds_.Notify(std::move(notice));
}

void Player::Recall(Window window) {
  // Bounds the work where snapshots are very frequent.
  constexpr uint64_t kMostBytes = 32 << 20;
  constexpr int kSnapshotsPerLook = 64;
  const int64_t now_ms = current_.snapshot.unix_ms;
  const uint64_t before = current_.begin - std::min(current_.begin, reader_.Start());
  uint64_t offset = current_.begin;
  // Frames differ in size, so this takes room for twice the samples that a graph shows.
  for (uint64_t back = 2 * History::kFine.samples * (current_.end - current_.begin);; back *= 2) {
    const absl::StatusOr<Entry> older = reader_.Find(current_.begin - std::min(back, before));
    if (!Found(older.status())) break;
    offset = older->begin;
    const int64_t then_ms = older->snapshot.unix_ms;
    const bool enough =
        then_ms >= now_ms || then_ms <= std::max(now_ms, int64_t{0}) - window.count();
    if (enough || back >= std::min(before, kMostBytes)) break;
  }
  History history;
  for (int count = 1; offset < current_.begin; ++count) {
    if (history_ && count % kSnapshotsPerLook == 0 && feeds_.Interrupted()) return;
    const absl::StatusOr<const Snapshot*> older = reader_.Advance(offset);
    if (!Found(older.status()) || offset > current_.begin) break;
    history.Add(**older);
  }
  history.Add(current_.snapshot);
  history_ = std::move(history);
  recalled_all_ = window == History::kLongest;
}

void Player::Publish() {
  if (!history_) Recall(Window::zero());
  Machine machine = {.state = Machine::State::kUp,
                     .snapshot = current_.snapshot,
                     .history = history_.value_or(History())};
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
  while (const std::optional<std::vector<Request>> seeks = feeds_.Wait(beat)) {
    const bool was_exhausted = exhausted_size_.has_value();
    if (seeks->empty() && !Forward() && was_exhausted) continue;
    for (const Request& request : *seeks) Seek(request);
    Publish();
    // The rest of the hour follows, so that a seek shows at once.
    if (recalled_all_ || feeds_.Interrupted()) continue;
    Recall(History::kLongest);
    Publish();
  }
}

}  // namespace gpukit::top
