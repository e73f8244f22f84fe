#include "hal/linux/attribute.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "hal/linux/kept_files.h"

namespace gpukit {

std::string_view Clean(std::string_view text) {
  while (!text.empty() && (text.back() == '\0' || absl::ascii_isspace(text.back()))) {
    text.remove_suffix(1);
  }
  return absl::StripLeadingAsciiWhitespace(text);
}

std::vector<std::string_view> Lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const std::string_view raw : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    if (const std::string_view line = Clean(raw); !line.empty()) lines.push_back(line);
  }
  return lines;
}

std::string_view LineAfter(std::string_view text, std::string_view prefix) {
  for (std::string_view line : Lines(text)) {
    if (absl::ConsumePrefix(&line, prefix)) return Clean(line);
  }
  return "";
}

std::optional<uint32_t> NumberAfter(std::string_view name, std::string_view prefix) {
  uint32_t number = 0;
  if (absl::ConsumePrefix(&name, prefix) && std::ranges::all_of(name, absl::ascii_isdigit) &&
      absl::SimpleAtoi(name, &number)) {
    return number;
  }
  return std::nullopt;
}

SysfsFile::SysfsFile(const Directory& directory, std::string name)
    : name_(std::move(name)), file_(directory.Read(name_)) {}

SysfsFile::SysfsFile(KeptFiles& files, std::string name)
    : name_(std::move(name)), file_(files.Read(name_)) {}

bool SysfsFile::exists() const { return file_.error != ENOENT && file_.error != ENOTDIR; }

std::optional<uint64_t> SysfsFile::Count() const {
  uint64_t count = 0;
  return absl::SimpleAtoi(text(), &count) ? std::optional(count) : std::nullopt;
}

std::optional<uint32_t> SysfsFile::Hex() const {
  uint32_t number = 0;
  return absl::SimpleHexAtoi(text(), &number) ? std::optional(number) : std::nullopt;
}

RawValue SysfsFile::Number(double divisor) const {
  if (const auto count = Count()) return static_cast<double>(*count) / divisor;
  if (int64_t negative = 0; absl::SimpleAtoi(text(), &negative)) {
    return static_cast<double>(negative) / divisor;
  }
  return Problem();
}

Missing SysfsFile::Problem() const {
  if (error() != 0) return {absl::StrCat("cannot read ", name_, ": ", ErrorText(error()))};
  return {absl::StrCat(name_, text().empty() ? " is blank" : " is garbled")};
}

void ReadingSink::Add(Metric metric, RawValue value, std::string channel) const {
  report_.readings.push_back({metric, source_, std::move(value), std::move(channel)});
}

void ReadingSink::Add(Metric metric, const SysfsFile& attribute, double divisor,
                      std::string channel) const {
  if (attribute.exists()) Add(metric, attribute.Number(divisor), std::move(channel));
}

}  // namespace gpukit
