#include "hal/rm/table/rows.h"

#include <array>  // IWYU pragma: keep
#include <cstdint>

namespace gpukit::rm::table {
namespace {

constexpr uint32_t N = kNone;  // NOLINT(readability-identifier-naming): keeps the rows short.

#include "hal/rm/table/rows.inc"

}  // namespace

Rows GetRows() { return {kFields, kLayouts, kCalls, kMembers, kVersions, kNames, kHoles, kText}; }

}  // namespace gpukit::rm::table
