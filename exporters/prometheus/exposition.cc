#include "exporters/prometheus/exposition.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "exporters/common/format.h"
#include "platform/text.h"

namespace gpukit {

Labels Labels::With(std::string_view name, std::string_view value) const {
  Labels more = *this;
  if (value.empty()) return more;
  std::string& text = more.text_;
  absl::StrAppend(&text, text.empty() ? "" : ",", name, "=\"");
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
  text += '"';
  return more;
}

void Exposition::Add(std::string_view name, std::string_view help, const Labels& labels,
                     double value, int decimals) {
  if (!std::isfinite(value)) return;
  auto found = by_name_.find(name);
  if (found == by_name_.end()) {
    found = by_name_.emplace(name, families_.size()).first;
    families_.push_back({absl::StrCat("# HELP ", name, " ", help, ".\n# TYPE ", name,
                                      name.ends_with("_total") ? " counter\n" : " gauge\n")});
  }
  Family& family = families_[found->second];
  if (!family.series.insert(labels.text()).second) return;
  family.text += name;
  if (!labels.text().empty()) absl::StrAppend(&family.text, "{", labels.text(), "}");
  absl::StrAppend(&family.text, " ", FormatNumber(value, decimals), "\n");
}

std::string Exposition::Text() const {
  std::string text;
  for (const Family& family : families_) text += family.text;
  return text;
}

}  // namespace gpukit
