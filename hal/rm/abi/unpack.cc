#include "hal/rm/abi/unpack.h"

#include <yyjson.h>

#include <algorithm>
#include <span>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::rm {
namespace {

constexpr uint64_t kFormat = 1;
constexpr uint64_t kMostBytes = 1 << 20;
constexpr int kMostDepth = 3;

std::vector<yyjson_val*> Items(yyjson_val* list) {
  std::vector<yyjson_val*> items;
  items.reserve(yyjson_arr_size(list));
  yyjson_arr_iter at = yyjson_arr_iter_with(list);
  while (yyjson_val* item = yyjson_arr_iter_next(&at)) items.push_back(item);
  return items;
}

bool Flag(yyjson_val* object, const char* key) {
  return yyjson_get_bool(yyjson_obj_get(object, key));
}

// For a field that another one refers to.
bool Holds(uint32_t struct_size, uint32_t offset, uint64_t bytes) {
  return offset == kNoOffset || offset + bytes <= struct_size;
}

bool SuitsRole(const Field& field) {
  switch (field.role) {
    case Role::kData:
      return true;
    case Role::kPointer:
    case Role::kAddress:
      return field.size == 8;
    case Role::kDescriptor:
      return field.size == 4 || field.size == 8;
    case Role::kGpuUuid:
      return field.size == 16;
    case Role::kBounded:
      return field.size <= 8;
    default:
      return field.size == 4;
  }
}

const Field* StatusOf(const Call& call) {
  if (call.params == nullptr) return nullptr;
  if (call.kind == CallKind::kUvm) return call.params->Find("rmStatus");
  // The escapes from here on are the kernel module's own, and fail with an errno.
  if (call.kind != CallKind::kEscape || call.number >= NV_ESC_CARD_INFO) return nullptr;
  const Field* status = call.params->Find("status");
  return status != nullptr ? status : call.params->Find("params.status");
}

}  // namespace

absl::StatusOr<std::unique_ptr<Tables>> Tables::Parse(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::unique_ptr<Tables> tables(new Tables);
  tables->document_ = {yyjson_read(text.data(), text.size(), 0), yyjson_doc_free};
  yyjson_val* const root = yyjson_doc_get_root(tables->document_.get());
  if (yyjson_get_uint(yyjson_obj_get(root, "format")) != kFormat) {
    return absl::DataLossError(absl::StrCat("it is not a whole ABI table of format ", kFormat));
  }
  tables->table_rows_ = Items(yyjson_obj_get(root, "tables"));
  tables->call_rows_ = Items(yyjson_obj_get(root, "calls"));
  tables->layout_rows_ = Items(yyjson_obj_get(root, "layouts"));
  for (yyjson_val* hole : Items(yyjson_obj_get(root, "holes"))) {
    tables->holes_.push_back(static_cast<uint32_t>(tables->Number(hole, UINT32_MAX, 0)));
  }
  std::ranges::sort(tables->holes_);
  yyjson_obj_iter releases = yyjson_obj_iter_with(yyjson_obj_get(root, "releases"));
  while (yyjson_val* key = yyjson_obj_iter_next(&releases)) {
    tables->releases_.push_back(
        {tables->Text(key), tables->Number(yyjson_obj_iter_get_val(key), UINT32_MAX, 0)});
  }
  return tables;
}

absl::StatusOr<const Abi*> Tables::Unpack(const Release& release) {
  Require(release.table < table_rows_.size(), "a release names no table");
  std::vector<Call>& calls = tables_[release.table];
  if (calls.empty() && error_.empty()) {
    for (yyjson_val* index : Items(table_rows_[release.table])) {
      calls.push_back(ReadCall(Row(call_rows_, index)));
    }
    const auto key = [](const Call& call) { return std::pair(call.kind, call.number); };
    Require(std::ranges::is_sorted(calls, {}, key), "its calls are out of order");
  }
  if (!error_.empty()) return absl::DataLossError("the ABI table is damaged: " + error_);
  return &unpacked_.try_emplace(release.version, release.version, calls, holes_).first->second;
}

void Tables::Require(bool holds, std::string_view what) {
  if (!holds && error_.empty()) error_ = what;
}

uint64_t Tables::Number(yyjson_val* value, uint64_t most, uint64_t otherwise) {
  if (value == nullptr) return otherwise;
  Require(yyjson_is_uint(value) && yyjson_get_uint(value) <= most, "a number is out of range");
  return std::min(yyjson_get_uint(value), most);
}

uint32_t Tables::Word(yyjson_val* object, const char* key, uint32_t otherwise) {
  return static_cast<uint32_t>(Number(yyjson_obj_get(object, key), UINT32_MAX, otherwise));
}

std::string_view Tables::Text(yyjson_val* value) {
  Require(yyjson_is_str(value), "a name is missing");
  return yyjson_is_str(value) ? yyjson_get_str(value) : "";
}

yyjson_val* Tables::Row(const std::vector<yyjson_val*>& rows, yyjson_val* index) {
  const uint64_t at = Number(index, UINT32_MAX, UINT32_MAX);
  Require(at < rows.size(), "a row is missing");
  return at < rows.size() ? rows[at] : nullptr;
}

Field Tables::ReadField(yyjson_val* row, uint32_t struct_size, int depth) {
  const auto column = [&](size_t index) {
    return static_cast<uint32_t>(Number(yyjson_arr_get(row, index), kMostBytes, 0));
  };
  Field field = {Text(yyjson_arr_get(row, 0)), column(1), column(2), column(3), column(4)};
  if (yyjson_val* const more = yyjson_arr_get(row, 5)) {
    const auto choice = [&]<typename Enum>(const char* key, Enum last) {
      return static_cast<Enum>(Number(yyjson_obj_get(more, key), static_cast<uint64_t>(last), 0));
    };
    field.role = choice("role", Role::kBounded);
    field.direction = choice("direction", Direction::kInOut);
    field.client_offset = Word(more, "client_offset", kNoOffset);
    field.element_size = Word(more, "element_size");
    field.length_offset = Word(more, "length_offset", kNoOffset);
    field.squared = Flag(more, "squared");
    field.target = ReadLayout(yyjson_obj_get(more, "target"), depth + 1);
    field.when_offset = Word(more, "when_offset", kNoOffset);
    field.when_value = Word(more, "when_value");
    field.creates = Flag(more, "creates");
    field.depends = Flag(more, "depends");
    field.ignored = Flag(more, "ignored");
    field.by_rule = Flag(more, "by_rule");
    field.limit = Number(yyjson_obj_get(more, "limit"), UINT64_MAX, 0);
  }
  const uint64_t span = uint64_t{field.count - 1} * field.stride;
  Require(field.count > 0 && field.size > 0 && field.stride >= field.size && SuitsRole(field) &&
              Holds(struct_size, field.offset, span + field.size) &&
              Holds(struct_size, field.client_offset, span + 4) &&
              Holds(struct_size, field.length_offset, field.role == Role::kPointer ? 4 : 2) &&
              Holds(struct_size, field.when_offset, 4) && field.element_size <= kMostBytes &&
              (field.target == nullptr || field.target->size == field.element_size),
          "a field does not fit its struct");
  return field;
}

const Layout* Tables::ReadLayout(yyjson_val* index, int depth) {
  if (index == nullptr) return nullptr;
  yyjson_val* const row = Row(layout_rows_, index);
  if (const auto found = layouts_.find(row); found != layouts_.end()) return &found->second;
  const auto size = static_cast<uint32_t>(Number(yyjson_arr_get(row, 1), kMostBytes, 0));
  Require(size > 0 && depth <= kMostDepth, "a struct is empty, or holds itself");
  if (!error_.empty()) return nullptr;
  const auto list = [&](size_t column) {
    std::vector<Field> fields;
    for (yyjson_val* field : Items(yyjson_arr_get(row, column))) {
      fields.push_back(ReadField(field, size, depth));
    }
    return std::span<const Field>(fields_.emplace_back(std::move(fields)));
  };
  const Layout layout = {Text(yyjson_arr_get(row, 0)), size, list(2), list(3)};
  return &(layouts_[row] = layout);
}

Call Tables::ReadCall(yyjson_val* row) {
  const auto kind = [&](const char* key) {
    constexpr auto kLast = static_cast<uint64_t>(CallKind::kUvm);
    return static_cast<CallKind>(Number(yyjson_obj_get(row, key), kLast, 0));
  };
  Call call = {.kind = kind("kind"),
               .number = Word(row, "number"),
               .name = Text(yyjson_obj_get(row, "name")),
               .rule = Text(yyjson_obj_get(row, "rule")),
               .params = ReadLayout(yyjson_obj_get(row, "params"), 0),
               .repeats = Flag(row, "repeats"),
               .flat = yyjson_obj_get(row, "flat_mask") != nullptr,
               .selector_offset = Word(row, "selector_offset", kNoOffset),
               .selector = kind("selects"),
               .mask = Word(row, "flat_mask", UINT32_MAX),
               .page = ReadLayout(yyjson_obj_get(row, "page"), 0),
               .stale_size = Word(row, "stale_size")};
  call.status = StatusOf(call);
  Require(Holds(call.params == nullptr ? 0 : call.params->size, call.selector_offset, 4) &&
              (call.status == nullptr || call.status->size == 4),
          "a call does not fit its struct");
  for (const Field& section : call.page == nullptr ? std::span<const Field>() : call.page->data) {
    Require((section.offset | section.size | section.stride) % 8 == 0, "a section is not aligned");
  }
  return call;
}

}  // namespace gpukit::rm
