#include "app/pmda/pmcd_conf.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace gpukit::pmda {
namespace {

struct Entry {
  size_t begin = 0;
  size_t end = 0;  // After its line feed.
  std::string_view name;
  int domain = -1;
};

// Agents stand before the "[access]" section. A backslash continues a line.
std::vector<Entry> Entries(std::string_view conf) {
  std::vector<Entry> entries;
  for (size_t begin = 0, end = 0; begin < conf.size(); begin = end) {
    do {
      end = std::min(conf.find('\n', end), conf.size() - 1) + 1;
    } while (end < conf.size() && conf.substr(0, end).ends_with("\\\n"));
    const std::string_view line = conf.substr(begin, end - begin);
    const std::vector<std::string_view> words = absl::StrSplit(
        line.substr(0, line.find('#')), absl::ByAnyChar(" \t\r\n\\\""), absl::SkipEmpty());
    if (words.empty()) continue;
    if (words[0].starts_with('[')) break;
    Entry& entry = entries.emplace_back(Entry{begin, end, words[0]});
    if (words.size() < 2 || !absl::SimpleAtoi(words[1], &entry.domain)) entry.domain = -1;
  }
  return entries;
}

}  // namespace

std::optional<std::string> OtherAgentWithDomain(std::string_view conf, int domain) {
  for (const Entry& entry : Entries(conf)) {
    if (entry.domain == domain && entry.name != kAgentName) return std::string(entry.name);
  }
  return std::nullopt;
}

std::string WithEntry(std::string_view conf, std::string_view line) {
  const std::vector<Entry> entries = Entries(conf);
  size_t place = entries.empty() ? 0 : entries.back().end;
  std::string result(conf);
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    if (entry->name != kAgentName) continue;
    result.erase(entry->begin, entry->end - entry->begin);
    place = entry->begin;
  }
  if (line.empty()) return result;
  // The file's last line may lack its line feed, or end in a backslash that would join ours to it.
  std::string before = result.substr(0, place);
  while (!before.empty() && (!before.ends_with('\n') || before.ends_with("\\\n"))) before += '\n';
  return absl::StrCat(before, line, "\n", result.substr(place));
}

}  // namespace gpukit::pmda
