#include "app/pmda/tool_output.h"

#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace gpukit::pmda {
namespace {

std::vector<std::string_view> Words(std::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t\n"), absl::SkipEmpty());
}

}  // namespace

pcp::Names NamesInListing(std::string_view listing) {
  pcp::Names names;
  for (const std::string_view line : absl::StrSplit(listing, '\n')) {
    const std::vector<std::string_view> words = Words(line);
    // libpcp itself adds two metrics of domain 511 to any name space.
    if (words.size() == 3 && words[1] == "PMID:" && !words[2].starts_with("511.")) {
      names.emplace(words[0], words[2]);
    }
  }
  return names;
}

std::optional<int64_t> PidInProbe(std::string_view answer) {
  const std::vector<std::string_view> words = Words(answer);
  int32_t pid = 0;
  if (words.size() != 3 || words[1] != "1" || !absl::SimpleAtoi(words[2], &pid) || pid <= 0) {
    return std::nullopt;
  }
  return pid;
}

}  // namespace gpukit::pmda
