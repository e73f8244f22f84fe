// What a guest must copy for each call. The broker derives it from the ABI table.

#ifndef GPUKIT_BROKER_WIRE_RULES_H_
#define GPUKIT_BROKER_WIRE_RULES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "broker/wire/protocol.h"  // IWYU pragma: export

namespace gpukit::broker {

struct Rules {
  std::vector<gpukit_call> calls;
  std::vector<gpukit_field> fields;

  // Whether the calls are sorted, and every field lies within each struct that has it. The rest of
  // this interface, and Gather, count on that.
  bool Valid() const;

  // More than one only for an escape with several forms.
  std::span<const gpukit_call> Find(gpukit_call_kind kind, uint32_t number) const;

  // Of a call, or of what a pointer leads to.
  std::span<const gpukit_field> FieldsOf(const auto& owner) const {
    return std::span(fields).subspan(owner.first_field, owner.field_count);
  }
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WIRE_RULES_H_
