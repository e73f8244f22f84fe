#include "platform/time_text.h"

#include <algorithm>
#include <ctime>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

namespace gpukit {
namespace {

// About the year 5000. Within this, no sum overflows.
constexpr int64_t kMostMs = 100'000'000'000'000;

std::optional<int64_t> Parse(const std::string& format, std::string_view text) {
  absl::Time time;
  if (!absl::ParseTime(format, text, &time, nullptr)) return std::nullopt;
  const int64_t ms = absl::ToUnixMillis(time);
  return ms >= 0 && ms < kMostMs ? std::optional(ms) : std::nullopt;
}

// Takes `ms` as what a local clock shows. Abseil finds no time zone on Windows; the C library does.
int64_t FromLocal(int64_t ms) {
  std::tm fields = absl::ToTM(absl::FromUnixMillis(ms), absl::UTCTimeZone());
  fields.tm_isdst = -1;
  return static_cast<int64_t>(std::mktime(&fields)) * 1000 + ms % 1000;
}

}  // namespace

std::optional<std::chrono::nanoseconds> ParseDuration(std::string_view text) {
  absl::Duration days;
  if (const size_t unit = text.find('d'); unit != std::string_view::npos) {
    const std::string_view count = text.substr(0, unit);
    if (count.find_first_not_of("0123456789.") != std::string_view::npos ||
        !absl::ParseDuration(absl::StrCat(count, "h"), &days)) {
      return std::nullopt;
    }
    text = unit + 1 == text.size() ? "0" : text.substr(unit + 1);
    if (!absl::ascii_isdigit(text.front())) return std::nullopt;
  }
  absl::Duration rest;
  if (text.empty() ||
      (!absl::ParseDuration(text, &rest) && !absl::ParseDuration(absl::StrCat(text, "s"), &rest))) {
    return std::nullopt;
  }
  return absl::ToChronoNanoseconds(days * 24 + rest);
}

std::optional<Moment> ParseMoment(std::string_view text) {
  using enum Moment::Kind;
  text = absl::StripAsciiWhitespace(text);
  if (text.starts_with('+') || text.starts_with('-')) {
    const std::optional<std::chrono::nanoseconds> span = ParseDuration(text.substr(1));
    if (!span || span->count() < 0) return std::nullopt;
    return Moment{text.front() == '+' ? kAfterStart : kBeforeEnd, span->count() / 1'000'000};
  }
  for (const char* clock : {"%H:%M:%E*S", "%H:%M"}) {
    if (const auto ms = Parse(clock, text)) return Moment{kTimeOfDay, *ms};
    for (const char* date : {"%E4Y-%m-%d%ET", "%E4Y-%m-%d "}) {
      if (const auto ms = Parse(absl::StrCat(date, clock, "%Ez"), text)) return Moment{.ms = *ms};
      if (const auto ms = Parse(absl::StrCat(date, clock), text))
        return Moment{.ms = FromLocal(*ms)};
    }
  }
  if (const auto ms = Parse("%E4Y-%m-%d", text)) return Moment{.ms = FromLocal(*ms)};
  return std::nullopt;
}

int64_t Moment::Resolve(int64_t start_ms, int64_t end_ms) const {
  constexpr int64_t kMinute = 60'000;
  constexpr int64_t kDay = 24 * 60 * kMinute;
  start_ms = std::clamp<int64_t>(start_ms, 0, kMostMs);
  if (kind == Kind::kAfterStart) return start_ms + ms;
  if (kind == Kind::kBeforeEnd) return std::clamp<int64_t>(end_ms, 0, kMostMs) - ms;
  if (kind == Kind::kAbsolute) return ms;
  // The local date is within a day of that in Greenwich.
  int64_t unix_ms = 0;
  for (int64_t day = start_ms / kDay - 1; day <= start_ms / kDay + 2; ++day) {
    unix_ms = FromLocal(day * kDay + ms);
    if (unix_ms >= start_ms - start_ms % kMinute) break;
  }
  return unix_ms;
}

}  // namespace gpukit
