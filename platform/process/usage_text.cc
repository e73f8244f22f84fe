#include "platform/process/usage_text.h"

#include <cstddef>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "platform/keyed_line.h"

namespace gpukit {
namespace {

std::vector<std::string_view> Words(std::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \n"), absl::SkipEmpty());
}

// Small enough that no sum or product here overflows.
std::optional<uint64_t> CountAt(const std::vector<std::string_view>& words, size_t place) {
  uint64_t count = 0;
  if (place >= words.size() || !absl::SimpleAtoi(words[place], &count) || count >> 46 != 0) {
    return std::nullopt;
  }
  return count;
}

}  // namespace

std::optional<ProcessUsage> ParseProcessUsage(std::string_view text, double ticks_per_second,
                                              uint32_t page_bytes) {
  // "PID (NAME) STATE ...", and the name may hold anything.
  const size_t name_end = text.rfind(") ");
  if (name_end == std::string_view::npos) return std::nullopt;
  const std::vector<std::string_view> words = Words(text.substr(name_end + 2));
  const auto field = [&](size_t number) { return CountAt(words, number - 3); };
  const auto pid = CountAt(Words(text.substr(0, text.find(' '))), 0);
  const auto user = field(14);
  const auto system = field(15);
  const auto start = field(22);
  const auto pages = field(24);
  if (!pid || !user || !system || !start || !pages) return std::nullopt;
  // A process whose first thread has ended looks like a zombie while others still run.
  if (words[0] == "Z" && field(20) <= 1U) return std::nullopt;
  return ProcessUsage{.identity = {static_cast<int64_t>(*pid), *start},
                      .start_seconds = static_cast<double>(*start) / ticks_per_second,
                      .cpu_seconds = static_cast<double>(*user + *system) / ticks_per_second,
                      .resident_bytes = *pages * page_bytes};
}

std::optional<double> ParseUptimeSeconds(std::string_view text) {
  double seconds = 0;
  if (!absl::SimpleAtod(text.substr(0, text.find(' ')), &seconds)) return std::nullopt;
  return seconds >= 0 && seconds < 1e12 ? std::optional(seconds) : std::nullopt;
}

std::optional<CpuTicks> ParseCpuTicks(std::string_view text) {
  // The two later columns, of guests, are part of the first two.
  constexpr size_t kColumns = 8;
  constexpr size_t kIdle = 3;
  constexpr size_t kWaitingForIo = 4;
  const std::vector<std::string_view> words = Words(ValueOf(text, "cpu "));
  CpuTicks ticks;
  for (size_t column = 0; column < kColumns; ++column) {
    const std::optional<uint64_t> count = CountAt(words, column);
    if (!count) return std::nullopt;
    ticks.all += *count;
    if (column != kIdle && column != kWaitingForIo) ticks.busy += *count;
  }
  return ticks;
}

std::optional<HostMemory> ParseHostMemory(std::string_view text) {
  const auto total_kib = CountAt(Words(ValueOf(text, "MemTotal:")), 0);
  const auto available_kib = CountAt(Words(ValueOf(text, "MemAvailable:")), 0);
  if (!total_kib || !available_kib || *available_kib > *total_kib) return std::nullopt;
  return HostMemory{(*total_kib - *available_kib) * 1024, *total_kib * 1024};
}

}  // namespace gpukit
