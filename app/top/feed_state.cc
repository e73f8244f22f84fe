#include "app/top/feed_state.h"

#include <algorithm>
#include <utility>

namespace gpukit::top {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;

nanoseconds NextInterval(nanoseconds interval, bool faster) {
  constexpr int kStepsMs[] = {20, 50, 100, 200, 500, 1000, 2000, 5000, 10'000, 30'000, 60'000};
  nanoseconds next = interval;
  for (const int step_ms : kStepsMs) {
    const milliseconds step(step_ms);
    if (faster && step < interval) next = step;
    if (!faster && step > interval) return step;
  }
  return next;
}

}  // namespace

FeedState::FeedState(const std::vector<std::string>& addresses, nanoseconds interval, bool replay,
                     bool fleet) {
  for (const std::string& address : addresses) {
    latest_.push_back(std::make_shared<Machine>(Machine{address}));
  }
  scene_ = {.machines = latest_, .interval = interval, .fleet = fleet};
  if (replay) scene_.replay.emplace();
}

bool FeedState::Refresh(Scene& scene) {
  const MutexLock lock(mutex_);
  if (changed_) scene = scene_;
  return std::exchange(changed_, false);
}

void FeedState::SetPaused(bool paused) {
  scene_.paused = paused;
  if (!paused) scene_.machines = latest_;
}

void FeedState::Apply(Request request) {
  const Action action = request.action;
  if (action == Action::kQuit) return Stop();
  const MutexLock lock(mutex_);
  if (!std::exchange(scene_.notice, "").empty()) changed_ = true;
  if (action == Action::kNone) return;
  if (action == Action::kPause) {
    SetPaused(!scene_.paused);
  } else if (action == Action::kFaster || action == Action::kSlower) {
    scene_.interval = NextInterval(scene_.interval, action == Action::kFaster);
  } else if (scene_.replay) {
    constexpr Action kPausing[] = {Action::kStepBack, Action::kStepForward, Action::kGoTo,
                                   Action::kNextEvent, Action::kPreviousEvent};
    if (std::ranges::count(kPausing, action) > 0) SetPaused(true);
    seeks_.push_back(std::move(request));
  }
  changed_ = true;
  wake_.notify_all();
}

void FeedState::SetSlowdown(double slowdown) {
  const MutexLock lock(mutex_);
  scene_.slowdown = slowdown;
}

void FeedState::Notify(std::string notice) {
  const MutexLock lock(mutex_);
  scene_.notice = std::move(notice);
  changed_ = true;
}

bool FeedState::Interrupted() const {
  const MutexLock lock(mutex_);
  return outcome_ || !seeks_.empty();
}

nanoseconds FeedState::Pace() const {
  return std::chrono::duration_cast<nanoseconds>(scene_.interval * scene_.slowdown);
}

void FeedState::Stop(absl::Status outcome) {
  const MutexLock lock(mutex_);
  if (!outcome_) outcome_ = std::move(outcome);
  wake_.notify_all();
}

std::optional<absl::Status> FeedState::outcome() const {
  const MutexLock lock(mutex_);
  return outcome_;
}

std::vector<std::string> FeedState::messages() const {
  const MutexLock lock(mutex_);
  return scene_.messages;
}

nanoseconds FeedState::interval() const {
  const MutexLock lock(mutex_);
  return Pace();
}

void FeedState::Publish(size_t place, Machine machine, std::optional<Playhead> playhead) {
  auto shared = std::make_shared<const Machine>(std::move(machine));
  const MutexLock lock(mutex_);
  latest_[place].swap(shared);
  if (scene_.paused && !scene_.replay) return;
  scene_.machines[place] = latest_[place];
  scene_.replay = playhead;
  changed_ = true;
}

void FeedState::Log(std::string_view message) {
  constexpr size_t kMostMessages = 100;
  const MutexLock lock(mutex_);
  std::vector<std::string>& messages = scene_.messages;
  if (messages.size() > kMostMessages || std::ranges::count(messages, message) > 0) return;
  messages.emplace_back(messages.size() < kMostMessages ? message
                                                        : "further messages are left out");
  changed_ = true;
}

std::optional<std::vector<Request>> FeedState::Wait(Clock::time_point& beat) {
  MutexLock lock(mutex_);
  while (!outcome_) {
    const Clock::time_point now = Clock::now();
    const Clock::time_point due = beat + Pace();
    if (!seeks_.empty()) {
      beat = now;
      return std::exchange(seeks_, {});
    }
    if (scene_.paused && scene_.replay) {
      wake_.wait(lock);
    } else if (now < due) {
      wake_.wait_until(lock, due);
    } else {
      // Neither drifts, nor hurries to make up for beats that it missed.
      beat = now - due < Pace() / 2 ? due : now;
      return std::vector<Request>();
    }
  }
  return std::nullopt;
}

bool FeedState::Sleep(nanoseconds duration) {
  MutexLock lock(mutex_);
  return !wake_.wait_for(lock, duration, [&]() REQUIRES(mutex_) { return outcome_.has_value(); });
}

}  // namespace gpukit::top
