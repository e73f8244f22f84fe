#include "tests/monitor/darwin/ioreg.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace gpukit::darwin {
namespace {

using Type = Property::Type;

constexpr size_t kNowhere = std::string_view::npos;
constexpr int kDeepestValue = 32;
constexpr size_t kDeepestNode = 512;
constexpr char kStatistics[] = "PerformanceStatistics";

// Parses the value of one property. It stops where the text is cut or makes no sense.
class ValueParser {
 public:
  explicit ValueParser(std::string_view text) : rest_(text) {}

  std::optional<Property> Parse(int depth = 0) {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    if (depth > kDeepestValue) return Stop();
    if (Take("{")) return Container(Type::kDictionary, "}", depth);
    if (Take("(")) return Container(Type::kArray, ")", depth);
    if (Take("<")) return Data();
    if (Take("\"")) return String();
    return Word(depth);
  }

  bool stopped() const { return stopped_; }

 private:
  bool Take(std::string_view prefix) { return absl::ConsumePrefix(&rest_, prefix); }

  std::nullopt_t Stop() {
    stopped_ = true;
    rest_ = {};
    return std::nullopt;
  }

  std::optional<std::string_view> Until(std::string_view end) {
    const size_t size = rest_.find(end);
    if (size == kNowhere) return Stop();
    const std::string_view text = rest_.substr(0, size);
    rest_.remove_prefix(size + end.size());
    return text;
  }

  // ioreg does not escape quotes, so a string ends only at one that a separator follows.
  std::optional<Property> String() {
    for (size_t end = rest_.find('"'); end != kNowhere; end = rest_.find('"', end + 1)) {
      if (end + 1 < rest_.size() && !absl::StrContains(",})", rest_[end + 1])) continue;
      Property string = {.type = Type::kString, .bytes = std::string(rest_.substr(0, end))};
      rest_.remove_prefix(end + 1);
      return string;
    }
    return Stop();
  }

  // <0210> is bytes, and <"a","b"> is NUL-terminated strings.
  std::optional<Property> Data() {
    const bool strings = Take("\"");
    const std::optional<std::string_view> text = Until(strings ? "\">" : ">");
    if (!text) return std::nullopt;
    Property data = {.type = Type::kData};
    if (strings) {
      data.bytes = absl::StrReplaceAll(*text, {{"\",\"", std::string_view("\0", 1)}}) + '\0';
    } else if (!std::ranges::all_of(*text, absl::ascii_isxdigit) ||  // Abseil overruns on others.
               !absl::HexStringToBytes(*text, &data.bytes)) {
      return std::nullopt;
    }
    return data;
  }

  std::optional<Property> Word(int depth) {
    const size_t end = rest_.find_first_of(",})");
    // Within a container, digits that run to the end of the line are only a number's first.
    if (end == kNowhere && depth > 0) return Stop();
    const std::string_view word = absl::StripAsciiWhitespace(rest_.substr(0, end));
    rest_.remove_prefix(std::min(end, rest_.size()));
    if (word == "Yes" || word == "No") return Property{Type::kBoolean, word == "Yes"};
    // Negative numbers are printed as unsigned ones, and all in hexadecimal with -x.
    uint64_t number = 0;
    if (absl::StartsWith(word, "0x") ? absl::SimpleHexAtoi(word, &number)
                                     : absl::SimpleAtoi(word, &number)) {
      return Property{Type::kNumber, static_cast<int64_t>(number)};
    }
    return std::nullopt;
  }

  Property Container(Type type, std::string_view close, int depth) {
    Property container = {.type = type};
    while (!stopped_ && !Take(close)) {
      std::optional<std::string_view> key;
      if (type == Type::kDictionary) key = Take("\"") ? Until("\"=") : Stop();
      std::optional<Property> value = Parse(depth + 1);
      if (key && value) container.entries[std::string(*key)] = *value;
      if (type == Type::kArray && value) container.items.push_back(*value);
      if (!Take(",") && !absl::StartsWith(rest_, close)) Stop();
    }
    return container;
  }

  std::string_view rest_;
  bool stopped_ = false;
};

// Everything that matters is ASCII, so other characters of UTF-16 become question marks.
std::string Decode(std::string_view text) {
  const bool little_endian = absl::ConsumePrefix(&text, "\xff\xfe");
  if (!little_endian && !absl::ConsumePrefix(&text, "\xfe\xff")) {
    return std::string(absl::StripPrefix(text, "\xef\xbb\xbf"));
  }
  std::string narrow;
  for (size_t i = 0; i + 1 < text.size(); i += 2) {
    const char low = text[little_endian ? i : i + 1];
    const char high = text[little_endian ? i + 1 : i];
    narrow += high == 0 && absl::ascii_isascii(low) ? low : '?';
  }
  return narrow;
}

// What follows `label` in "+-o NAME  <class CLASS, id 0x1f, ...>", unless the line ends within it.
std::string_view HeaderField(std::string_view header, std::string_view label) {
  const size_t start = header.find(label);
  if (start == kNowhere) return {};
  header.remove_prefix(start + label.size());
  const size_t end = header.find_first_of(",>");
  return end == kNowhere ? std::string_view() : header.substr(0, end);
}

std::string TextOf(const Node& node, const std::string& key) {
  const auto found = node.properties.entries.find(key);
  return found == node.properties.entries.end() ? "" : found->second.bytes;
}

// A dump shows no superclasses, so these marks stand in for matching by class.
bool IsAccelerator(const Node& node) {
  const std::string category = TextOf(node, "IOMatchCategory");
  return category == "IOAccelerator" ||
         (node.properties.entries.contains(kStatistics) &&
          (category.empty() || absl::StrContains(category + node.class_name, "Accelerator")));
}

class TreeBuilder {
 public:
  void AddHeader(size_t column, std::string_view header) {
    Finish();
    while (!path_.empty() && (path_.back().first >= column || path_.size() >= kDeepestNode)) {
      path_.pop_back();
    }
    node_ = std::make_shared<Node>();
    // With -i, the class is the last of a chain such as "IORegistryEntry:IOService:IOPCIDevice".
    const std::string_view classes = HeaderField(header, "<class ");
    node_->class_name = classes.substr(classes.rfind(':') + 1);
    absl::ConsumePrefix(&header, "+-o ");
    node_->name = header.substr(0, header.find_first_of("@ "));
    if (!path_.empty()) node_->parent = path_.back().second;
    path_.emplace_back(column, node_);
    printed_id_ = HeaderField(header, ", id ");
  }

  void AddProperty(const std::string& key, std::string_view text) {
    // Lines picked out by grep have no headers between them.
    if (!node_ || (key == kStatistics && node_->properties.entries.contains(key))) AddHeader(0, "");
    ValueParser parser(text);
    std::optional<Property> value = parser.Parse();
    if (key == kStatistics) dump_.cut |= parser.stopped();
    // A number that reaches the width at which lines were cut may have lost digits.
    if (value && !(value->type == Type::kNumber && at_cut_)) {
      node_->properties.entries[key] = *std::move(value);
    }
  }

  void set_at_cut(bool at_cut) { at_cut_ = at_cut; }

  Dump Build() {
    Finish();
    return std::move(dump_);
  }

 private:
  void Finish() {
    if (!node_) return;
    if (node_->name == "pmgr") dump_.power_managers.push_back(node_);
    if (node_->properties.entries.contains("IOUserClientCreator") && node_->parent) {
      node_->parent = nullptr;  // Or neither would ever be freed.
      path_[path_.size() - 2].second->clients.push_back(node_);
    }
    if (!IsAccelerator(*node_)) return;
    // An entry with two parents is printed twice.
    if (!printed_id_.empty() && !seen_ids_.insert(printed_id_).second) return;
    if (node_->class_name.empty()) node_->class_name = TextOf(*node_, "IOClass");
    node_->id = dump_.accelerators.size() + 1;
    dump_.accelerators.push_back(node_);
  }

  Dump dump_;
  std::vector<std::pair<size_t, std::shared_ptr<Node>>> path_;  // With the column of each.
  std::shared_ptr<Node> node_;
  std::string printed_id_;
  std::set<std::string> seen_ids_;
  bool at_cut_ = false;
};

// The width of the lines that were cut, or kNowhere: the longest of them all lack their ending.
size_t CutWidth(const std::vector<std::string_view>& lines) {
  size_t widest = 0;
  for (const std::string_view line : lines) widest = std::max(widest, line.size());
  const auto cut = [&](std::string_view line) {
    return line.size() == widest &&
           (absl::StrContains(line, " = {") || absl::StrContains(line, "+-o ")) &&
           !absl::EndsWith(line, "}") && !absl::EndsWith(line, ">");
  };
  return std::ranges::any_of(lines, cut) ? widest : kNowhere;
}

}  // namespace

absl::StatusOr<Dump> ParseIoreg(std::string_view text) {
  const std::string decoded = Decode(text);
  const std::vector<std::string_view> lines = absl::StrSplit(decoded, absl::ByAnyChar("\r\n"));
  const size_t cut_width = CutWidth(lines);
  TreeBuilder builder;
  bool any_property = false;
  for (std::string_view line : lines) {
    const size_t column = line.find_first_not_of(" \t|");
    if (column == kNowhere) continue;
    builder.set_at_cut(line.size() == cut_width);
    line = absl::StripTrailingAsciiWhitespace(line.substr(column));
    if (absl::StartsWith(line, "+-o")) {
      builder.AddHeader(column, line);
    } else if (const size_t end = line.find("\" = ");
               absl::StartsWith(line, "\"") && end != kNowhere) {
      builder.AddProperty(std::string(line.substr(1, end - 1)), line.substr(end + 4));
      any_property = true;
    }
  }
  if (!any_property) return absl::InvalidArgumentError("not the text that `ioreg -l -w0` prints");
  Dump dump = builder.Build();
  dump.cut |= cut_width != kNowhere;
  return dump;
}

}  // namespace gpukit::darwin
