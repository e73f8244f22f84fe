#include "exporters/top/spelling.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "exporters/common/format.h"

namespace gpukit::top {
namespace {

// In the order of Series.
constexpr Tone kTones[kSeriesCount] = {Tone::kGreen, Tone::kViolet, Tone::kAmber, Tone::kRed};
constexpr Unit kUnits[kSeriesCount] = {Unit::kPercent, Unit::kBytes, Unit::kWatts, Unit::kCelsius};

}  // namespace

Tone ToneOf(Series series) { return kTones[static_cast<size_t>(series)]; }

std::string Count(size_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string Spell(std::optional<double> value, Unit unit) {
  return value ? HumanValue(*value, unit) : std::string(kUnknown);
}

std::string SpellMemory(std::optional<double> used, std::optional<double> total) {
  constexpr double kMiB = 1 << 20;
  constexpr double kGiB = 1024 * kMiB;
  constexpr double kTiB = 1024 * kGiB;
  if (!total) return Spell(used, Unit::kBytes);
  const bool small = *total < 2 * kGiB;
  const bool large = *total >= 2 * kTiB;
  const auto amount = [&](double bytes) {
    const double number = bytes / (small ? kMiB : large ? kTiB : kGiB);
    return absl::StrFormat("%.*f", small || number >= 99.95 ? 0 : 1, number);
  };
  return absl::StrCat(used ? amount(*used) : std::string(kUnknown), "/", amount(*total),
                      small   ? " MiB"
                      : large ? " TiB"
                              : " GiB");
}

std::string Spell(const Canvas& canvas, const Level& level, Series series) {
  if (series == Series::kMemory) return SpellMemory(level.value, level.full);
  if (level.value && series == Series::kPower && level.full) {
    return absl::StrCat(FormatNumber(*level.value, 0), "/", Spell(level.full, Unit::kWatts));
  }
  if (level.value && series == Series::kTemperature) {
    return absl::StrCat(FormatNumber(*level.value, 0), canvas.Pick("°C", " C"));
  }
  return Spell(level.value, kUnits[static_cast<size_t>(series)]);
}

std::string SpellSpan(int64_t seconds) {
  constexpr int64_t kHour = 3600;
  if (seconds < 120) return absl::StrCat(seconds, "s");
  if (seconds < 2 * kHour) return absl::StrCat(seconds / 60, "m");
  if (seconds < 48 * kHour) return absl::StrCat(seconds / kHour, "h");
  return absl::StrCat(seconds / (24 * kHour), "d");
}

std::string SpellReach(Window window, const Trace& trace) {
  if (trace.seconds == 0) return "";
  // The samples of a full window span an interval less than it does.
  const int64_t whole = window.count() / 1000;
  const bool full = whole > 0 && trace.seconds >= whole - whole / 20;
  return "last " + SpellSpan(full ? std::max(whole, trace.seconds) : trace.seconds);
}

std::string SpellMeanAndPeak(const Trace& trace, Series series) {
  const Unit unit = kUnits[static_cast<size_t>(series)];
  return absl::StrCat("mean ", Spell(trace.mean, unit), " peak ", Spell(trace.peak, unit));
}

}  // namespace gpukit::top
