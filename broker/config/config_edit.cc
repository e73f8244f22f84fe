#include "broker/config/config_edit.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "broker/config/config.pb.h"
#include "google/protobuf/descriptor.h"
#include "platform/textproto/textproto.h"

namespace gpukit::broker {
namespace {

using google::protobuf::FieldDescriptor;
using Step = TextProto::Step;

std::string Quoted(std::string_view text) { return '"' + absl::Utf8SafeCEscape(text) + '"'; }

class Editor {
 public:
  Editor(std::string path, std::string name) : path_(std::move(path)), name_(std::move(name)) {}

  absl::Status Load(std::string text) {
    auto parsed = TextProto::Parse(path_, text, file_);
    if (!parsed.ok()) return parsed.status();
    parsed_ = *std::move(parsed);
    text_ = std::move(text);
    index_ = static_cast<int>(std::ranges::find(file_.tenant(), name_, &config::Tenant::name) -
                              file_.tenant().begin());
    return absl::OkStatus();
  }

  const std::string& text() const { return text_; }
  bool has_tenant() const { return index_ < file_.tenant_size(); }

  // Of the tenant, or with no `fields` the tenant itself.
  absl::Status Replace(std::vector<Step> fields, std::string_view replacement) {
    const std::string others = Others();
    const bool stays = !fields.empty() || !replacement.empty();
    fields.insert(fields.begin(), {"tenant", index_});
    if (Load(parsed_->Replace(fields, replacement)).ok() && Others() == others &&
        has_tenant() == stays) {
      return absl::OkStatus();
    }
    return absl::FailedPreconditionError(
        path_ +
        ": cannot change tenants that are listed in brackets; write each as tenant { ... }");
  }

  absl::Status Set(const Setting& setting) {
    const std::vector<std::string> names = absl::StrSplit(setting.field, absl::MaxSplits('.', 1));
    const FieldDescriptor* const outer = config::Tenant::descriptor()->FindFieldByName(names[0]);
    const FieldDescriptor* field = outer;
    if (outer != nullptr && names.size() == 2) {
      field = outer->message_type() ? outer->message_type()->FindFieldByName(names[1]) : nullptr;
    }
    if (field == nullptr || setting.field == "name") {
      return absl::InvalidArgumentError(
          absl::StrCat("'", setting.field, "' is no setting of a tenant"));
    }
    std::string lines;
    for (const std::string& value : setting.values) {
      const bool is_text = field->type() == FieldDescriptor::TYPE_STRING;
      const bool is_flag = field->type() == FieldDescriptor::TYPE_BOOL;
      uint32_t number = 0;
      if (!is_text && !is_flag && !absl::SimpleAtoi(value, &number)) {
        return absl::InvalidArgumentError(
            absl::StrCat(setting.field, ": '", value, "' is not a count"));
      }
      absl::StrAppend(&lines, lines.empty() ? "" : "\n", field->name(), ": ",
                      is_text   ? Quoted(value)
                      : is_flag ? value
                                : absl::StrCat(number));
    }
    if (field == outer) return Replace({{names[0], -1}}, lines);
    if (config::Tenant::GetReflection()->HasField(file_.tenant(index_), outer)) {
      return Replace({{names[0]}, {names[1]}}, lines);
    }
    return lines.empty() ? absl::OkStatus()
                         : Replace({{names[0]}}, names[0] + " { " + lines + " }");
  }

 private:
  std::string Others() const {
    config::File others = file_;
    if (has_tenant()) others.mutable_tenant()->DeleteSubrange(index_, 1);
    return others.SerializeAsString();
  }

  const std::string path_;
  const std::string name_;
  std::string text_;
  config::File file_;
  std::optional<TextProto> parsed_;
  int index_ = 0;
};

absl::Status Open(Editor& editor, const std::string& text, const std::string& name, bool exists) {
  if (absl::Status status = editor.Load(text); !status.ok()) return status;
  if (editor.has_tenant() == exists) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(exists ? "there is no tenant '" : "there is already a tenant '", name, "'"));
}

absl::StatusOr<std::string> Finish(Editor& editor, absl::Status status,
                                   std::span<const Setting> settings) {
  for (const Setting& setting : settings) {
    if (status.ok()) status = editor.Set(setting);
  }
  if (!status.ok()) return status;
  return editor.text();
}

}  // namespace

absl::StatusOr<std::string> AddTenant(const std::string& path, const std::string& text,
                                      const std::string& name, std::span<const Setting> settings) {
  Editor editor(path, name);
  absl::Status status = Open(editor, text, name, false);
  if (status.ok()) status = editor.Replace({}, "tenant {\n  name: " + Quoted(name) + "\n}");
  return Finish(editor, status, settings);
}

absl::StatusOr<std::string> SetTenant(const std::string& path, const std::string& text,
                                      const std::string& name, std::span<const Setting> settings) {
  Editor editor(path, name);
  return Finish(editor, Open(editor, text, name, true), settings);
}

absl::StatusOr<std::string> RemoveTenant(const std::string& path, const std::string& text,
                                         const std::string& name) {
  Editor editor(path, name);
  absl::Status status = Open(editor, text, name, true);
  if (status.ok()) status = editor.Replace({}, "");
  return Finish(editor, status, {});
}

}  // namespace gpukit::broker
