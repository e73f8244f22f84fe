#include "hal/rm/abi/abi.h"

#include <algorithm>
#include <utility>

namespace gpukit::rm {
namespace {

std::span<const Call> RowsOf(std::span<const Call> sorted, CallKind kind, uint32_t number) {
  return std::ranges::equal_range(sorted, std::pair(kind, number), {},
                                  [](const Call& row) { return std::pair(row.kind, row.number); });
}

}  // namespace

const Field* Layout::Find(std::string_view field_name) const {
  for (const std::span<const Field> fields : {special, data}) {
    const auto found = std::ranges::find(fields, field_name, &Field::name);
    if (found != fields.end()) return &*found;
  }
  return nullptr;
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
  if (kind != CallKind::kControl || std::ranges::binary_search(holes_, number)) return nullptr;
  const auto found = std::ranges::find_if(
      calls_, [&](const Call& call) { return call.flat && (number & call.mask) == call.number; });
  return found == calls_.end() ? nullptr : &*found;
}

const Call* Abi::Find(std::string_view name) const {
  const auto found = std::ranges::find(calls_, name, &Call::name);
  return found == calls_.end() ? nullptr : &*found;
}

}  // namespace gpukit::rm
