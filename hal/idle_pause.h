#ifndef GPUKIT_HAL_IDLE_PAUSE_H_
#define GPUKIT_HAL_IDLE_PAUSE_H_

#include <algorithm>
#include <chrono>
#include <functional>
#include <optional>
#include <utility>
#include <variant>

#include "hal/report.h"

namespace gpukit {

// Each reading restarts the timer after which an idle card goes to sleep. So such a card is left
// alone for that long, and its last report stands in. If it stays awake even so, something else
// holds it, and the next pause comes much later. Not thread-safe.
class IdlePause {
 public:
  using Clock = std::chrono::steady_clock;

  // The report to give in place of a new one, if the card is not to be read now.
  std::optional<DeviceReport> StandIn(Clock::time_point now) {
    if (!held_) return std::nullopt;
    if (now < end_) {
      held_->age = now - read_at_;
      return held_;
    }
    held_.reset();
    not_before_ = now + std::chrono::minutes(5);
    return std::nullopt;
  }

  // `delay` says how long the card must be left alone, or nothing if it never sleeps.
  void Note(const DeviceReport& report, Clock::time_point now,
            const std::function<std::optional<Clock::duration>()>& delay) {
    const Clock::duration gap = now - std::exchange(read_at_, now);
    const bool idle = std::ranges::any_of(report.readings, [](const Reading& reading) {
      const double* const percent = std::get_if<double>(&reading.value);
      return reading.metric == Metric::kUtilization && percent != nullptr && *percent == 0;
    });
    if (!idle || !idle_since_) idle_since_ = idle ? std::optional(now) : std::nullopt;
    if (!idle || now - *idle_since_ < std::chrono::seconds(1) || now < not_before_) return;
    const std::optional<Clock::duration> needed = delay();
    if (!needed) not_before_ = now + std::chrono::seconds(10);
    if (!needed || gap > *needed) return;
    held_ = report;
    end_ = now + *needed;
  }

  void NoteAsleep() { *this = {}; }

 private:
  std::optional<DeviceReport> held_;
  std::optional<Clock::time_point> idle_since_;
  Clock::time_point read_at_;
  Clock::time_point end_;
  Clock::time_point not_before_;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_IDLE_PAUSE_H_
