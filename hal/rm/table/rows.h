// The ABI table as it is stored: numbers only, so that loading the program relocates nothing.
// The members are those of hal/rm/abi.h, in the order that tools/abi/emit.py writes them. A name is
// an offset into `text`, and a layout an index into `layouts`.

#ifndef GPUKIT_HAL_RM_TABLE_ROWS_H_
#define GPUKIT_HAL_RM_TABLE_ROWS_H_

#include <cstdint>
#include <span>

namespace gpukit::rm::table {

inline constexpr uint32_t kNone = UINT32_MAX;

struct FieldRow {
  uint32_t name;
  uint32_t offset;
  uint32_t size;
  uint32_t count;
  uint32_t stride;
  uint8_t role = 0;
  uint8_t direction = 0;
  uint8_t creates = 0;
  uint32_t client_offset = kNone;
  uint32_t element_size = 0;
  uint32_t length_offset = kNone;
  uint32_t target = kNone;
  uint32_t when_offset = kNone;
  uint32_t when_value = 0;
};

struct LayoutRow {
  uint32_t name;
  uint32_t size;
  uint32_t first_field;
  uint32_t special_fields;
  uint32_t data_fields;  // These follow the special ones.
};

struct CallRow {
  uint8_t kind;
  uint32_t number;
  uint32_t name;
  uint32_t params;
  uint8_t repeats;
  uint32_t selector_offset;
  uint8_t selector;
  uint32_t flat_mask;
};

struct VersionRow {
  uint32_t name;
  uint32_t first_member;
  uint32_t members;
};

struct NameRow {
  uint8_t kind;
  uint32_t number;
  uint32_t name;
};

struct Rows {
  std::span<const FieldRow> fields;
  std::span<const LayoutRow> layouts;
  std::span<const CallRow> calls;
  std::span<const uint16_t> members;     // Indexes into `calls`.
  std::span<const VersionRow> versions;  // Oldest first.
  std::span<const NameRow> names;        // By kind and number.
  std::span<const uint32_t> holes;       // Controls that no flat row stands for, in order.
  const char* text;
};

Rows GetRows();

}  // namespace gpukit::rm::table

#endif  // GPUKIT_HAL_RM_TABLE_ROWS_H_
