#include "hal/rm/abi.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "hal/rm/table/rows.h"

namespace gpukit::rm {
namespace {

static_assert(table::kNone == kNoOffset);

// The rows of every version, with pointers in place of indexes.
class Unpacked {
 public:
  explicit Unpacked(const table::Rows& rows) : text_(rows.text), layouts_(rows.layouts.size()) {
    fields_.reserve(rows.fields.size());
    for (const table::FieldRow& row : rows.fields) fields_.push_back(Unpack(row));
    for (size_t i = 0; i < layouts_.size(); ++i) layouts_[i] = Unpack(rows.layouts[i]);
    calls_.reserve(rows.members.size());
    for (const uint16_t member : rows.members) calls_.push_back(Unpack(rows.calls[member]));
    for (const table::VersionRow& row : rows.versions) {
      versions_.emplace_back(text_ + row.name,
                             std::span(calls_).subspan(row.first_member, row.members));
    }
  }

  std::span<const Abi> versions() const { return versions_; }

 private:
  const Layout* LayoutAt(uint32_t index) const {
    return index == table::kNone ? nullptr : &layouts_[index];
  }

  Field Unpack(const table::FieldRow& row) const {
    return {.name = text_ + row.name,
            .offset = row.offset,
            .size = row.size,
            .count = row.count,
            .stride = row.stride,
            .role = static_cast<Role>(row.role),
            .direction = static_cast<Direction>(row.direction),
            .client_offset = row.client_offset,
            .element_size = row.element_size,
            .length_offset = row.length_offset,
            .target = LayoutAt(row.target),
            .when_offset = row.when_offset,
            .when_value = row.when_value,
            .creates = row.creates != 0};
  }

  Layout Unpack(const table::LayoutRow& row) const {
    const std::span<const Field> fields = std::span(fields_).subspan(row.first_field);
    return {.name = text_ + row.name,
            .size = row.size,
            .special = fields.first(row.special_fields),
            .data = fields.subspan(row.special_fields, row.data_fields)};
  }

  Call Unpack(const table::CallRow& row) const {
    return {.kind = static_cast<CallKind>(row.kind),
            .number = row.number,
            .name = text_ + row.name,
            .params = LayoutAt(row.params),
            .repeats = row.repeats != 0,
            .flat = row.flat_mask != table::kNone,
            .selector_offset = row.selector_offset,
            .selector = static_cast<CallKind>(row.selector),
            .mask = row.flat_mask};
  }

  const char* text_;
  std::vector<Layout> layouts_;
  std::vector<Field> fields_;
  std::vector<Call> calls_;
  std::vector<Abi> versions_;
};

template <typename Row>
std::span<const Row> RowsOf(std::span<const Row> sorted, CallKind kind, uint32_t number) {
  const auto found = std::ranges::equal_range(
      sorted, std::pair(kind, number), {},
      [](const Row& row) { return std::pair(static_cast<CallKind>(row.kind), row.number); });
  return {found.begin(), found.end()};
}

}  // namespace

const Field* Layout::Find(std::string_view field_name) const {
  for (const std::span<const Field> fields : {special, data}) {
    const auto found = std::ranges::find(fields, field_name, &Field::name);
    if (found != fields.end()) return &*found;
  }
  return nullptr;
}

absl::StatusOr<const Abi*> Abi::ForVersion(std::string_view version) {
  static const Unpacked* const kUnpacked = new Unpacked(table::GetRows());
  for (const Abi& abi : kUnpacked->versions()) {
    if (abi.version() == version) return &abi;
  }
  return absl::FailedPreconditionError(
      absl::StrCat("NVIDIA driver version '", absl::CHexEscape(version),
                   "' is not supported; gpukit knows ", absl::StrJoin(Versions(), ", ")));
}

std::vector<std::string_view> Abi::Versions() {
  const table::Rows rows = table::GetRows();
  std::vector<std::string_view> versions;
  versions.reserve(rows.versions.size());
  for (const table::VersionRow& row : rows.versions) versions.emplace_back(rows.text + row.name);
  return versions;
}

const Call* Abi::FindEscape(uint32_t number, uint32_t size) const {
  for (const Call& call : RowsOf(calls_, CallKind::kEscape, number)) {
    const uint32_t one = call.params == nullptr ? 0 : call.params->size;
    if (size == one || (call.repeats && one != 0 && size != 0 && size % one == 0)) return &call;
  }
  return nullptr;
}

const Call* Abi::Find(CallKind kind, uint32_t number) const {
  if (const auto rows = RowsOf(calls_, kind, number); !rows.empty()) return rows.data();
  if (kind != CallKind::kControl || std::ranges::binary_search(table::GetRows().holes, number)) {
    return nullptr;
  }
  const auto found = std::ranges::find_if(
      calls_, [&](const Call& call) { return call.flat && (number & call.mask) == call.number; });
  return found == calls_.end() ? nullptr : &*found;
}

const Call* Abi::Find(std::string_view name) const {
  const auto found = std::ranges::find(calls_, name, &Call::name);
  return found == calls_.end() ? nullptr : &*found;
}

std::string_view CallName(CallKind kind, uint32_t number) {
  const table::Rows rows = table::GetRows();
  const auto found = RowsOf(rows.names, kind, number);
  return found.empty() ? std::string_view() : rows.text + found.front().name;
}

}  // namespace gpukit::rm
