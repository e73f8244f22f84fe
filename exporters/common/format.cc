#include "exporters/common/format.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "ftxui/screen/string.hpp"

namespace gpukit {

std::string FormatNumber(double number, int decimals) {
  if (std::abs(number) < 1e18 && number == std::trunc(number)) {
    return absl::StrCat(static_cast<int64_t>(number));
  }
  std::string text = absl::StrFormat("%.*f", decimals, number);
  if (text.find('.') != std::string::npos) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
  }
  return text == "-0" ? "0" : text;
}

std::string FormatTime(int64_t unix_ms) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromUnixMillis(unix_ms),
                          absl::UTCTimeZone());
}

std::string HumanBytes(double bytes) {
  constexpr std::string_view kUnits[] = {"B", "KiB", "MiB", "GiB", "TiB"};
  size_t unit = 0;
  for (; bytes >= 1023.5 && unit + 1 < std::size(kUnits); ++unit) bytes /= 1024;
  return absl::StrFormat("%.*f %s", unit >= 3 && bytes < 99.95 ? 1 : 0, bytes, kUnits[unit]);
}

std::string HumanValue(double number, Unit unit) {
  switch (unit) {
    case Unit::kPercent:
      return FormatNumber(number, 0) + "%";
    case Unit::kBytes:
      return HumanBytes(number);
    case Unit::kCelsius:
      return FormatNumber(number, 0) + " C";
    case Unit::kWatts:
      return FormatNumber(number, number < 10 ? 1 : 0) + " W";
    case Unit::kJoules:
      if (number >= 1e6) return FormatNumber(number / 1e6, 1) + " MJ";
      return number >= 1e3 ? FormatNumber(number / 1e3, 1) + " kJ" : FormatNumber(number, 0) + " J";
    case Unit::kVolts:
      return FormatNumber(number, 3) + " V";
    case Unit::kMegahertz:
      return FormatNumber(number, 0) + " MHz";
    case Unit::kRpm:
      return FormatNumber(number, 0) + " rpm";
    case Unit::kGigatransfers:
      return FormatNumber(number, 1) + " GT/s";
    case Unit::kBytesPerSecond:
      return HumanBytes(number) + "/s";
    case Unit::kSeconds:
      return FormatNumber(number, 1) + " s";
    case Unit::kCount:
      break;
  }
  return FormatNumber(number, 0);
}

int DisplayWidth(std::string_view printable) {
  if (std::ranges::all_of(printable, [](unsigned char c) { return c < 0x80; })) {
    return static_cast<int>(printable.size());
  }
  return ftxui::string_width(std::string(printable));
}

std::string Truncate(std::string_view printable, int width) {
  if (DisplayWidth(printable) <= width) return std::string(printable);
  if (width <= 0) return "";
  std::string out;
  int used = 0;
  for (const std::string& glyph : ftxui::Utf8ToGlyphs(std::string(printable))) {
    used += DisplayWidth(glyph);
    if (used >= width) break;
    out += glyph;
  }
  return out + "~";
}

std::string Wrap(std::string_view lead, std::string_view printable, int indent, int width) {
  std::string out(lead);
  int column = DisplayWidth(lead);
  std::string_view gap;
  for (const std::string_view whole : absl::StrSplit(printable, ' ', absl::SkipEmpty())) {
    const std::string word = Truncate(whole, width - indent);
    const int cells = DisplayWidth(word);
    if (column + static_cast<int>(gap.size()) + cells > width) {
      out += "\n" + std::string(indent, ' ');
      column = indent;
      gap = "";
    }
    absl::StrAppend(&out, gap, word);
    column += static_cast<int>(gap.size()) + cells;
    gap = " ";
  }
  return out + "\n";
}

}  // namespace gpukit
