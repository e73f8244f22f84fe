// Durations and moments as people type them. The parsers take any bytes.

#ifndef GPUKIT_PLATFORM_TIME_TEXT_H_
#define GPUKIT_PLATFORM_TIME_TEXT_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gpukit {

// "200ms", "1h30m", "7d", "1d12h", or plain seconds. It may be negative, and saturates.
std::optional<std::chrono::nanoseconds> ParseDuration(std::string_view text);

// A moment of a recording, as a person names it.
struct Moment {
  enum class Kind : uint8_t { kAbsolute, kAfterStart, kBeforeEnd, kTimeOfDay };

  Kind kind = Kind::kAbsolute;
  int64_t ms = 0;  // Since 1970, from the start, to the end, or since local midnight.

  // In Unix milliseconds. A time of day is the first such at or after the minute of `start_ms`.
  int64_t Resolve(int64_t start_ms, int64_t end_ms) const;
};

// "2027-01-03T14:30:00Z", also with an offset; in local time "2027-01-03 14:30", "2027-01-03" or
// "14:30"; "+10m" after the start, "-1h" before the end. Seconds and their fraction are optional.
std::optional<Moment> ParseMoment(std::string_view text);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_TIME_TEXT_H_
