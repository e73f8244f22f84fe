#include "hal/rm/abi/built_in.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "hal/rm/abi/abi.h"

namespace gpukit::rm {
namespace {

// The last two are offsets into kText.
struct NameRow {
  uint8_t kind;
  uint32_t number;
  uint32_t name;
  uint32_t why;
};

#include "hal/rm/table/rows.inc"

NameRow RowOf(CallKind kind, uint32_t number) {
  const auto found =
      std::ranges::equal_range(kNames, std::pair(static_cast<uint8_t>(kind), number), {},
                               [](const NameRow& row) { return std::pair(row.kind, row.number); });
  return found.empty() ? NameRow{} : found.front();
}

}  // namespace

std::string_view BuiltInTables() { return {kTable, sizeof(kTable) - 1}; }

std::string_view CallName(CallKind kind, uint32_t number) {
  return kText + RowOf(kind, number).name;
}

std::string_view WhyRefused(CallKind kind, uint32_t number) {
  return kText + RowOf(kind, number).why;
}

}  // namespace gpukit::rm
