#ifndef GPUKIT_SAMPLER_TICKER_H_
#define GPUKIT_SAMPLER_TICKER_H_

#include <algorithm>
#include <chrono>

#include "platform/system.h"

namespace gpukit {

// A beat that does not drift, and does not hurry to make up for beats that it missed.
class Ticker {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Ticker(std::chrono::nanoseconds interval) : interval_(interval) {}

  // Waits for the next beat, or until `latest`. Returns false if the process was asked to stop.
  bool Wait(Clock::time_point latest = Clock::time_point::max()) {
    const Clock::time_point now = Clock::now();
    beat_ = std::max<Clock::time_point>(beat_ + interval_, now);
    return SleepUnlessStopped(std::clamp(latest, now, beat_) - now);
  }

 private:
  std::chrono::nanoseconds interval_;
  Clock::time_point beat_ = Clock::now();
};

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_TICKER_H_
