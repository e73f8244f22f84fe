#include "broker/wire/rules.h"

#include <algorithm>

namespace gpukit::broker {
namespace {

bool Fits(const gpukit_field& field, uint64_t struct_size) {
  const auto word_fits = [&](uint64_t offset) { return offset + 4 <= struct_size; };
  const auto absent_or_fits = [&](uint32_t offset) {
    return offset == GPUKIT_NO_OFFSET || word_fits(offset);
  };
  const bool size_suits =
      field.size == 8 || (field.size == 4 && field.kind == GPUKIT_FIELD_DESCRIPTOR);
  return field.kind <= GPUKIT_FIELD_CONTROL_PARAMS && size_suits && field.count > 0 &&
         (field.count == 1 || field.stride >= field.size) &&
         field.offset + uint64_t{field.count - 1} * field.stride + field.size <= struct_size &&
         absent_or_fits(field.when_offset) && absent_or_fits(field.length_offset) &&
         (field.kind < GPUKIT_FIELD_CLASS_PARAMS || word_fits(field.selector_offset));
}

}  // namespace

bool Rules::Valid() const {
  const auto holds_its_fields = [&](const auto& owner, uint32_t size) {
    return size_t{owner.first_field} + owner.field_count <= fields.size() &&
           std::ranges::all_of(view().FieldsOf(owner),
                               [&](const gpukit_field& field) { return Fits(field, size); });
  };
  return std::ranges::is_sorted(calls, {}, RulesView::Key) &&
         std::ranges::all_of(
             calls, [&](const gpukit_call& call) { return holds_its_fields(call, call.size); }) &&
         std::ranges::all_of(fields, [&](const gpukit_field& field) {
           return holds_its_fields(field, field.element_size);
         });
}

}  // namespace gpukit::broker
