// Finds a call's buffers by the copy rules. This needs neither a heap nor a C library.

#ifndef GPUKIT_BROKER_WIRE_FOLLOW_H_
#define GPUKIT_BROKER_WIRE_FOLLOW_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "broker/wire/protocol.h"  // IWYU pragma: export

namespace gpukit::broker {

// Rules that are Valid.
struct RulesView {
  // More than one only for an escape with several forms.
  std::span<const gpukit_call> Find(gpukit_call_kind kind, uint32_t number) const {
    const auto exact =
        std::ranges::equal_range(calls, std::pair<uint32_t, uint32_t>(kind, number), {}, Key);
    if (!exact.empty()) return {&exact.front(), exact.size()};
    for (const gpukit_call& call : calls) {
      if (call.kind == kind && (number & call.mask) == call.number) return {&call, 1};
    }
    return {};
  }

  // Of a call, or of what a pointer leads to.
  std::span<const gpukit_field> FieldsOf(const auto& owner) const {
    return fields.subspan(owner.first_field, owner.field_count);
  }

  static std::pair<uint32_t, uint32_t> Key(const gpukit_call& call) {
    return {call.kind, call.number};
  }

  std::span<const gpukit_call> calls;
  std::span<const gpukit_field> fields;
};

// A buffer of `size` bytes: structs of `struct_size` that have `fields`. Empty if it is unknown.
struct Shape {
  uint64_t size = 0;
  uint32_t struct_size = 0;
  std::span<const gpukit_field> fields;
  uint32_t call_flags = 0;
};

// One of the caller's buffers.
struct Place {
  uint32_t parent = 0;          // The index of the earlier buffer that points to this one.
  uint32_t pointer_offset = 0;  // Where it does.
  uint64_t address = 0;
  bool writable = false;
};

// A field has 4 or 8 bytes.
inline uint64_t LoadField(const uint8_t* at, size_t size = 4) {
  uint64_t value = 0;
  size == 4 ? __builtin_memcpy(&value, at, 4) : __builtin_memcpy(&value, at, 8);
  return value;
}

inline void StoreField(uint8_t* at, size_t size, uint64_t value) {
  size == 4 ? __builtin_memcpy(at, &value, 4) : __builtin_memcpy(at, &value, 8);
}

inline Shape ArgumentShape(const RulesView& rules, bool uvm, uint32_t request) {
  if (uvm) {
    const auto found = rules.Find(GPUKIT_CALL_UVM, request);
    return found.empty() ? Shape{} : Shape{found[0].size, found[0].size, rules.FieldsOf(found[0])};
  }
  // _IOC_NR and _IOC_SIZE. The driver ignores the other bits.
  const uint32_t size = (request >> 16) & 0x3fff;
  for (const gpukit_call& call : rules.Find(GPUKIT_CALL_ESCAPE, request & 0xff)) {
    const bool repeats = (call.flags & GPUKIT_CALL_REPEATS) != 0 && call.size != 0;
    if (repeats ? size % call.size == 0 : size == call.size) {
      return {size, call.size, rules.FieldsOf(call), call.flags};
    }
  }
  return {};
}

inline Shape TargetShape(const RulesView& rules, const gpukit_field& field, const uint8_t* holder) {
  const bool has_length = field.length_offset != GPUKIT_NO_OFFSET;
  const uint64_t length = has_length ? LoadField(holder + field.length_offset) : 1;
  if (field.kind == GPUKIT_FIELD_POINTER) {
    // A length whose square no frame holds need not be exact.
    const bool squared = (field.flags & GPUKIT_FIELD_SQUARED) != 0;
    const uint64_t count = squared ? std::min<uint64_t>(length * length, UINT32_MAX) : length;
    return {count * field.element_size, field.element_size, rules.FieldsOf(field)};
  }
  const bool is_class = field.kind == GPUKIT_FIELD_CLASS_PARAMS;
  const auto found = rules.Find(is_class ? GPUKIT_CALL_CLASS : GPUKIT_CALL_CONTROL,
                                static_cast<uint32_t>(LoadField(holder + field.selector_offset)));
  if (found.empty()) return {};
  const gpukit_call& call = found[0];
  if ((call.flags & GPUKIT_CALL_SIZED) != 0) return {has_length ? length : 0};
  // Callers of RM_ALLOC leave the length at 0. Of a control, the driver reads no more than it says.
  if (!is_class && has_length && length != call.size) return {};
  return {call.size, call.size, rules.FieldsOf(call), call.flags};
}

// Gives `copies` the argument and all that it leads to. False as soon as one of its calls is:
//
//   bool Add(Place, Shape)   Reads a buffer whose size is not 0, or passes over it.
//   bool Translate(index, offset, size)   Deals with a descriptor field of a buffer.
//
// count(), shape(index) and bytes(index) are of the buffers that it has read, which do not move.
bool Follow(const RulesView& rules, bool uvm, uint32_t request, uint64_t argument, auto& copies) {
  const auto add = [&](const Place& place, const Shape& shape) {
    return shape.size == 0 || copies.Add(place, shape);
  };
  const auto follow = [&](uint32_t index, uint32_t base, const gpukit_field& field) {
    const uint8_t* const holder = copies.bytes(index) + base;
    if (field.when_offset != GPUKIT_NO_OFFSET &&
        LoadField(holder + field.when_offset) != field.when_value) {
      return true;
    }
    for (uint32_t i = 0; i < field.count; ++i) {
      const uint32_t offset = field.offset + i * field.stride;
      if (field.kind == GPUKIT_FIELD_DESCRIPTOR) {
        if (!copies.Translate(index, base + offset, field.size)) return false;
      } else if (const uint64_t address = LoadField(holder + offset, field.size)) {
        const bool writable = (field.flags & GPUKIT_FIELD_WRITABLE) != 0;
        if (!add({index, base + offset, address, writable}, TargetShape(rules, field, holder))) {
          return false;
        }
      }
    }
    return true;
  };
  if (!add({.address = argument, .writable = true}, ArgumentShape(rules, uvm, request)))
    return false;
  for (uint32_t index = 0; index < copies.count(); ++index) {
    const Shape shape = copies.shape(index);
    for (const gpukit_field& field : shape.fields) {
      for (uint32_t base = 0; base < shape.size; base += shape.struct_size) {
        if (!follow(index, base, field)) return false;
      }
    }
  }
  return true;
}

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WIRE_FOLLOW_H_
