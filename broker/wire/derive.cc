#include "broker/wire/derive.h"

#include <vector>

namespace gpukit::broker {
namespace {

static_assert(rm::kNoOffset == GPUKIT_NO_OFFSET);
static_assert(static_cast<int>(rm::CallKind::kEscape) == GPUKIT_CALL_ESCAPE &&
              static_cast<int>(rm::CallKind::kClass) == GPUKIT_CALL_CLASS &&
              static_cast<int>(rm::CallKind::kControl) == GPUKIT_CALL_CONTROL &&
              static_cast<int>(rm::CallKind::kUvm) == GPUKIT_CALL_UVM);

gpukit_field_kind KindOf(const rm::Field& field, const rm::Call& call) {
  if (field.role == rm::Role::kDescriptor) return GPUKIT_FIELD_DESCRIPTOR;
  if (field.element_size != 0 || call.selector_offset == rm::kNoOffset) return GPUKIT_FIELD_POINTER;
  return call.selector == rm::CallKind::kClass ? GPUKIT_FIELD_CLASS_PARAMS
                                               : GPUKIT_FIELD_CONTROL_PARAMS;
}

// Appends the fields of `layout` to `all`, side by side, and tells `owner` where they are.
template <typename Owner>
void AddFields(const rm::Layout* layout, const rm::Call& call, std::vector<gpukit_field>& all,
               Owner& owner) {
  if (layout == nullptr) return;
  std::vector<gpukit_field> own;
  for (const rm::Field& field : layout->special) {
    if (field.role != rm::Role::kPointer && field.role != rm::Role::kDescriptor) continue;
    const gpukit_field_kind kind = KindOf(field, call);
    gpukit_field rule = {.kind = static_cast<uint8_t>(kind),
                         .size = static_cast<uint16_t>(field.size),
                         .offset = field.offset,
                         .count = field.count,
                         .stride = field.stride,
                         .when_offset = field.when_offset,
                         .when_value = field.when_value,
                         .element_size = field.element_size,
                         .length_offset = field.length_offset,
                         .selector_offset = kind >= GPUKIT_FIELD_CLASS_PARAMS ? call.selector_offset
                                                                              : rm::kNoOffset};
    if (field.direction != rm::Direction::kIn) rule.flags = GPUKIT_FIELD_WRITABLE;
    if (field.squared) rule.flags |= GPUKIT_FIELD_SQUARED;
    AddFields(field.target, call, all, rule);
    own.push_back(rule);
  }
  owner.first_field = static_cast<uint16_t>(all.size());
  owner.field_count = static_cast<uint16_t>(own.size());
  all.insert(all.end(), own.begin(), own.end());
}

}  // namespace

Rules DeriveRules(const rm::Abi& abi) {
  Rules rules;
  rules.calls.reserve(abi.calls().size());
  for (const rm::Call& call : abi.calls()) {
    gpukit_call rule = {.kind = static_cast<uint16_t>(call.kind),
                        .number = call.number,
                        .mask = call.mask,
                        .size = call.params == nullptr ? 0 : call.params->size};
    if (call.repeats) rule.flags |= GPUKIT_CALL_REPEATS;
    if (call.flat) rule.flags |= GPUKIT_CALL_SIZED;
    if (call.rule == "alloc_event" || call.rule == "export") rule.flags |= GPUKIT_CALL_HANDS_OVER;
    AddFields(call.params, call, rules.fields, rule);
    rules.calls.push_back(rule);
  }
  return rules;
}

}  // namespace gpukit::broker
