#include "platform/textproto/textproto.h"

#include <algorithm>
#include <cerrno>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/message.h"
#include "google/protobuf/text_format.h"
#include "platform/file.h"
#include "platform/text.h"

namespace gpukit {
namespace {

using google::protobuf::TextFormat;

constexpr int kMaxDepth = 32;
// The parser quotes what it did not expect, which may be most of the file.
constexpr size_t kMaxProblemBytes = 300;

// Lines count from 0, as protobuf's do, and are negative if unknown.
absl::Status ErrorAt(std::string_view name, int line, std::string_view problem) {
  const std::string place = line < 0 ? std::string(name) : absl::StrCat(name, ":", line + 1);
  // What is wrong may follow the long value.
  constexpr size_t kHalf = kMaxProblemBytes / 2;
  const std::string text =
      problem.size() <= kMaxProblemBytes
          ? std::string(problem)
          : absl::StrCat(problem.substr(0, kHalf), "...", problem.substr(problem.size() - kHalf));
  return absl::InvalidArgumentError(Printable(absl::StrCat(place, ": ", text)));
}

// The parser's words, and for the usual slips what to do.
std::string WithAdvice(std::string_view problem) {
  if (problem.starts_with("Need space between number and identifier")) {
    return "a value with a unit goes in quotes, as in \"8GiB\"";
  }
  if (problem.starts_with("Interpreting non ascii")) {
    return "a character outside quotes is not ASCII; only straight quotes count";
  }
  if (problem.starts_with("Expected") && problem.ends_with("got: ")) {
    return absl::StrCat(problem, "the end of the file; is a value or a } missing?");
  }
  return absl::StrCat(problem, problem.starts_with("Expected string") ? "; put it in quotes" : "");
}

// Of a place as protobuf counts it, to which a tab reaches the next multiple of 8.
size_t OffsetOf(std::string_view text, TextFormat::ParseLocation place) {
  size_t at = text.starts_with("\xef\xbb\xbf") ? 3 : 0;
  for (int line = 0; line < place.line; ++line) {
    at = text.find_first_of("\r\n", at);
    at += text.substr(at).starts_with("\r\n") ? 2 : 1;
  }
  for (int column = 0; column < place.column; ++at) column += text[at] == '\t' ? 8 - column % 8 : 1;
  return at;
}

// The blanks between `at` and the start of its line, unless anything else stands there.
std::optional<std::string_view> IndentBefore(std::string_view text, size_t at) {
  const size_t start = text.substr(0, at).find_last_not_of(" \t") + 1;
  if (start > 0 && text[start - 1] != '\n' && text[start - 1] != '\r') return std::nullopt;
  return text.substr(start, at - start);
}

// With its line, if nothing else is left there.
void Erase(std::string& text, size_t start, size_t end) {
  end = std::min(text.find_first_not_of(" \t", end), text.size());
  const std::optional<std::string_view> indent = IndentBefore(text, start);
  if (indent && end < text.size() && (text[end] == '\n' || text[end] == '\r')) {
    start -= indent->size();
    end += text.compare(end, 2, "\r\n") == 0 ? 2 : 1;
  }
  text.erase(start, end - start);
}

struct FirstError : google::protobuf::io::ErrorCollector {
  void AddError(int at_line, int /*column*/, const std::string& message) override {
    if (!problem.empty()) return;
    line = at_line;
    problem = WithAdvice(absl::StripSuffix(message, "."));
  }

  int line = -1;
  std::string problem;
};

}  // namespace

struct TextProto::Source {
  std::string name;
  std::string text;
  const google::protobuf::Descriptor* type = nullptr;
  TextFormat::ParseInfoTree places;
};

TextProto::TextProto(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

absl::StatusOr<TextProto> TextProto::Read(const std::string& path,
                                          google::protobuf::Message& message) {
  const FileText file = Directory(path.starts_with('/') ? "/" : ".").Read(path, kMaxBytes + 1);
  if (file.error != 0 && file.error != EFBIG) return ErrorAt(path, -1, ErrorText(file.error));
  return Parse(path, file.text, message);
}

absl::StatusOr<TextProto> TextProto::Parse(std::string_view name, std::string_view text,
                                           google::protobuf::Message& message) {
  if (text.size() > kMaxBytes) {
    return ErrorAt(name, -1, absl::StrCat("larger than the limit of ", kMaxBytes >> 20, " MiB"));
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    return ErrorAt(name, 0, "this is UTF-16; save it as UTF-8");
  }
  auto source = std::make_shared<Source>();
  source->name = name;
  source->text = text;
  source->type = message.GetDescriptor();
  FirstError error;
  TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.WriteLocationsTo(&source->places);
  parser.SetRecursionLimit(kMaxDepth);
  // To protobuf a lone CR ends no comment, which would then swallow the rest of the file.
  const std::string lines =
      absl::StrReplaceAll(absl::StripPrefix(text, "\xef\xbb\xbf"), {{"\r\n", "\n"}, {"\r", "\n"}});
  if (!parser.ParseFromString(lines, &message) || !error.problem.empty()) {
    return ErrorAt(name, error.line, error.problem);
  }
  return TextProto(std::move(source));
}

absl::Status TextProto::Error(std::initializer_list<Step> path, std::string_view problem) const {
  const google::protobuf::Descriptor* type = source_->type;
  const TextFormat::ParseInfoTree* places = &source_->places;
  int line = -1;
  for (const Step& step : path) {
    if (type == nullptr || places == nullptr) break;
    const google::protobuf::FieldDescriptor* field = type->FindFieldByName(std::string(step.field));
    if (field == nullptr) break;
    const int index = field->is_repeated() ? step.index : -1;
    // A list in brackets has one place for all its values.
    for (int i = index; i >= (field->is_repeated() ? 0 : -1); --i) {
      if (const int found = places->GetLocation(field, i).line; found >= 0) {
        line = found;
        break;
      }
    }
    type = field->message_type();
    places = places->GetTreeForNested(field, index);
  }
  return ErrorAt(source_->name, line, problem);
}

std::string TextProto::Replace(std::span<const Step> path, std::string_view replacement) const {
  std::string text = source_->text;
  const google::protobuf::Descriptor* type = source_->type;
  const TextFormat::ParseInfoTree* places = &source_->places;
  std::optional<size_t> brace;                    // The end of the field's message.
  std::vector<std::pair<size_t, size_t>> ranges;  // Where the field is in the text.
  for (const Step& step : path) {
    if (!ranges.empty()) brace = text.find_last_of("}>", ranges.back().second - 1);
    ranges.clear();
    const google::protobuf::FieldDescriptor* field = type->FindFieldByName(std::string(step.field));
    const int first = field->is_repeated() ? std::max(step.index, 0) : -1;
    for (int i = first; i == first || (field->is_repeated() && step.index < 0); ++i) {
      const TextFormat::ParseLocationRange range = places->GetLocationRange(field, i);
      if (range.start.line < 0) break;
      ranges.emplace_back(OffsetOf(text, range.start), OffsetOf(text, range.end));
    }
    type = field->message_type();
    places = places->GetTreeForNested(field, first);
  }

  const std::string line_end = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  const auto joined = [&](std::optional<std::string_view> indent) {
    return absl::StrReplaceAll(replacement,
                               {{"\n", indent ? line_end + std::string(*indent) : " "}});
  };
  for (; ranges.size() > (replacement.empty() ? 0 : 1); ranges.pop_back()) {
    Erase(text, ranges.back().first, ranges.back().second);
  }
  if (replacement.empty()) return text;
  if (!ranges.empty()) {
    const auto [start, end] = ranges.front();
    return text.replace(start, end - start, joined(IndentBefore(text, start)));
  }
  if (!brace) {
    const bool ended = text.ends_with('\n') || text.ends_with('\r');
    return absl::StrCat(text, ended ? "" : line_end, joined(""), line_end);
  }
  const std::optional<std::string_view> outer = IndentBefore(text, *brace);
  if (!outer) return text.insert(*brace, (text[*brace - 1] == ' ' ? "" : " ") + joined({}) + " ");
  const std::string inner = absl::StrCat(*outer, "  ");
  return text.insert(*brace, absl::StrCat("  ", joined(inner), line_end, *outer));
}

}  // namespace gpukit
