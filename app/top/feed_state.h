#ifndef GPUKIT_APP_TOP_FEED_STATE_H_
#define GPUKIT_APP_TOP_FEED_STATE_H_

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "exporters/top/scene.h"
#include "platform/mutex.h"

namespace gpukit::top {

// Where the feeds, each on a thread of its own, meet the screen. No call waits for a sample.
// Thread-safe.
class FeedState {
 public:
  using Clock = std::chrono::steady_clock;

  // One machine for each of `addresses`.
  FeedState(const std::vector<std::string>& addresses, std::chrono::nanoseconds interval,
            bool replay, bool fleet);

  // For the screen.

  // Sets `scene`, and returns true, if it has changed since the last call.
  bool Refresh(Scene& scene);
  void Apply(Request request);
  // Lengthens the interval by this factor.
  void SetSlowdown(double slowdown);
  // Ends the screen and the feeds. The first `outcome` holds.
  void Stop(absl::Status outcome = absl::OkStatus());
  // Nullopt until Stop.
  std::optional<absl::Status> outcome() const;
  std::vector<std::string> messages() const;

  // For the feeds.

  // While a live screen is paused, sampling goes on unseen, so that the graphs have no gap.
  void Publish(size_t place, Machine machine, std::optional<Playhead> playhead = std::nullopt);
  // Keeps each distinct message once.
  void Log(std::string_view message);
  // Shows `notice` until the next key.
  void Notify(std::string notice);
  // Whether long work should give way to a seek or the end.
  bool Interrupted() const;
  // Waits until an interval after `beat`, which it moves on, or until there are seeks, which it
  // returns. A paused replay waits only for seeks. Nullopt is the end.
  std::optional<std::vector<Request>> Wait(Clock::time_point& beat);
  // Returns false if the end came first.
  bool Sleep(std::chrono::nanoseconds duration);

  // With the slowdown.
  std::chrono::nanoseconds interval() const;

 private:
  std::chrono::nanoseconds Pace() const REQUIRES(mutex_);
  void SetPaused(bool paused) REQUIRES(mutex_);

  mutable Mutex mutex_;
  std::condition_variable wake_;
  Scene scene_ GUARDED_BY(mutex_);
  std::vector<std::shared_ptr<const Machine>> latest_ GUARDED_BY(mutex_);
  std::vector<Request> seeks_ GUARDED_BY(mutex_);
  bool changed_ GUARDED_BY(mutex_) = true;
  std::optional<absl::Status> outcome_ GUARDED_BY(mutex_);
};

}  // namespace gpukit::top

#endif  // GPUKIT_APP_TOP_FEED_STATE_H_
