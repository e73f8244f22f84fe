#include "platform/textproto/textproto.h"

#include <cerrno>
#include <utility>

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

}  // namespace gpukit
