#include "platform/text.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"

namespace gpukit {
namespace {

struct CodePoint {
  uint32_t value = 0;
  size_t size = 0;  // 0 if the bytes are not UTF-8.
};

CodePoint Decode(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead > 0xf4 || text.size() < size) return {};
  uint32_t value = lead & (0x7fU >> size);
  for (size_t i = 1; i < size; ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    if ((byte & 0xc0) != 0x80) return {};
    value = value << 6 | (byte & 0x3f);
  }
  constexpr uint32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = value >= 0xd800 && value <= 0xdfff;
  if (value < kSmallest[size] || value > 0x10ffff || surrogate) return {};
  return {value, size};
}

bool ChangesLayout(uint32_t c) {
  return (c >= 0x80 && c <= 0x9f) || c == 0x61c || c == 0x200e || c == 0x200f ||
         (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string ValidUtf8(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const size_t size = Decode(text).size;
    out += size == 0 ? "\xef\xbf\xbd" : text.substr(0, size);
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return out;
}

std::string Printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const CodePoint c = Decode(text);
    if (c.size == 0 || c.value < 0x20 || c.value == 0x7f) {
      absl::StrAppendFormat(&out, "\\x%02x", static_cast<uint8_t>(text[0]));
    } else if (ChangesLayout(c.value)) {
      absl::StrAppendFormat(&out, "\\u%04x", c.value);
    } else {
      out += text.substr(0, c.size);
    }
    text.remove_prefix(std::max<size_t>(c.size, 1));
  }
  return out;
}

std::string_view NearestName(std::string_view typed, std::span<const std::string> names) {
  const std::string lower = absl::AsciiStrToLower(typed.substr(0, 64));
  // An abbreviation is nearer than its length suggests: "temp" means "temperature_celsius".
  const auto distance = [&](std::string_view name) {
    const size_t whole = EditDistance(lower, name);
    const size_t as_prefix = EditDistance(lower, name.substr(0, lower.size())) + 1;
    const size_t as_part = name.find(lower) == std::string_view::npos ? whole : 2;
    return std::pair(std::min({whole, as_prefix, as_part}), whole);
  };
  return *std::ranges::min_element(names, {}, distance);
}

bool Resembles(std::string_view typed, std::string_view name) {
  const std::string lower = absl::AsciiStrToLower(typed.substr(0, 64));
  const std::string_view beginning = name.substr(0, lower.size());
  return absl::StrContains(name, lower) || std::ranges::is_permutation(lower, beginning) ||
         std::min(EditDistance(lower, name), EditDistance(lower, beginning)) <=
             (lower.size() + 2) / 5;
}

}  // namespace gpukit
