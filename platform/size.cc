#include "platform/size.h"

#include "absl/numeric/int128.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace gpukit {
namespace {

constexpr std::string_view kPrefixes = "KMGT";

std::optional<uint64_t> UnitBytes(std::string_view unit) {
  if (unit.empty() || unit == "B") return 1;
  const size_t power = kPrefixes.find(unit.front());
  const std::string_view rest = unit.substr(1);
  if (power == std::string_view::npos) return std::nullopt;
  if (!rest.empty() && rest != "I" && rest != "IB" && rest != "B") return std::nullopt;
  uint64_t bytes = 1;
  for (size_t i = 0; i <= power; ++i) bytes *= rest == "B" ? 1000 : 1024;
  return bytes;
}

}  // namespace

std::optional<uint64_t> ParseSize(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  std::string digits(text.substr(0, text.find_first_not_of("0123456789.")));
  const std::optional<uint64_t> unit =
      UnitBytes(absl::AsciiStrToUpper(absl::StripAsciiWhitespace(text.substr(digits.size()))));
  if (!unit || digits.size() > 20) return std::nullopt;

  uint64_t divisor = 1;
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    if (*unit == 1) return std::nullopt;
    digits.erase(point, 1);
    for (size_t i = point; i < digits.size(); ++i) divisor *= 10;
  }
  uint64_t number = 0;
  if (!absl::SimpleAtoi(digits, &number)) return std::nullopt;
  const absl::uint128 bytes = absl::uint128(number) * *unit / divisor;
  if (bytes > INT64_MAX) return std::nullopt;
  return absl::Uint128Low64(bytes);
}

std::string FormatSize(uint64_t bytes) {
  size_t power = 0;
  for (; power < kPrefixes.size() && bytes != 0 && bytes % 1024 == 0; ++power) bytes /= 1024;
  if (power == 0) return absl::StrCat(bytes, "B");
  return absl::StrCat(bytes, kPrefixes.substr(power - 1, 1), "iB");
}

}  // namespace gpukit
