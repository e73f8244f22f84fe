#include "exporters/prometheus/exposition.h"

#include <algorithm>
#include <cmath>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "exporters/common/format.h"
#include "platform/text.h"

namespace gpukit {
namespace {

std::string Escaped(std::string_view value) {
  std::string text;
  // The format can escape a line feed, but no other control character and no invalid UTF-8.
  std::string_view separator;
  for (const std::string_view line : absl::StrSplit(value, '\n')) {
    text += separator;
    separator = "\\n";
    for (const char c : Printable(line)) {
      if (c == '\\' || c == '"') text += '\\';
      text += c;
    }
  }
  return text;
}

}  // namespace

Labels Labels::With(std::string_view name, std::string_view value) const {
  if (value.empty()) return *this;
  const bool plain = std::ranges::all_of(
      value, [](char c) { return c >= ' ' && c <= '~' && c != '\\' && c != '"'; });
  Labels more;
  more.text_ = absl::StrCat(text_, text_.empty() ? "" : ",", name, "=\"",
                            plain ? value : Escaped(value), "\"");
  return more;
}

void Exposition::Add(Type type, std::string_view name, std::string_view help, const Labels& labels,
                     double value, int decimals) {
  if (!std::isfinite(value)) return;
  auto found = by_name_.find(name);
  if (found == by_name_.end()) {
    found = by_name_.emplace(name, families_.size()).first;
    families_.push_back(absl::StrCat("# HELP ", name, " ", help, ".\n# TYPE ", name,
                                     type == Type::kCounter ? " counter\n" : " gauge\n"));
  }
  if (!series_.insert(absl::HashOf(found->second, labels.text())).second) return;
  const bool bare = labels.text().empty();
  absl::StrAppend(&families_[found->second], name, bare ? "" : "{", labels.text(),
                  bare ? " " : "} ", FormatNumber(value, decimals), "\n");
}

std::string Exposition::Text() const { return absl::StrJoin(families_, ""); }

}  // namespace gpukit
