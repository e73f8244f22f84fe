#include "hal/nvml/fields.h"

namespace gpukit::nvml {
namespace {

FieldBatch::Answer AnswerOf(const nvmlFieldValue_t& field) {
  const auto of = [](auto number) {
    return FieldBatch::Answer{NVML_SUCCESS, static_cast<double>(number)};
  };
  if (field.nvmlReturn != NVML_SUCCESS) return {field.nvmlReturn};
  switch (field.valueType) {
    case NVML_VALUE_TYPE_DOUBLE:
      return of(field.value.dVal);
    case NVML_VALUE_TYPE_UNSIGNED_INT:
      return of(field.value.uiVal);
    case NVML_VALUE_TYPE_UNSIGNED_LONG:
      return of(field.value.ulVal);
    case NVML_VALUE_TYPE_UNSIGNED_LONG_LONG:
      return of(field.value.ullVal);
    case NVML_VALUE_TYPE_SIGNED_LONG_LONG:
      return of(field.value.sllVal);
    case NVML_VALUE_TYPE_SIGNED_INT:
      return of(field.value.siVal);
    case NVML_VALUE_TYPE_UNSIGNED_SHORT:
      return of(field.value.usVal);
    default:
      return {};
  }
}

}  // namespace

void FieldBatch::Read(const Api& api, nvmlDevice_t device, std::set<Key>& unsupported) {
  std::erase_if(wanted_, [&](const Key& key) { return unsupported.contains(key); });
  if (wanted_.empty()) return;
  std::vector<nvmlFieldValue_t> fields;
  fields.reserve(wanted_.size());
  for (const auto& [field, scope] : wanted_) {
    fields.push_back({.fieldId = field, .scopeId = scope, .nvmlReturn = NVML_ERROR_NOT_SUPPORTED});
  }
  const nvmlReturn_t result =
      api.nvmlDeviceGetFieldValues(device, static_cast<int32_t>(fields.size()), fields.data());
  for (size_t i = 0; i < fields.size(); ++i) {
    Answer answer = result == NVML_SUCCESS ? AnswerOf(fields[i]) : Answer{result};
    // A driver returns INVALID_ARGUMENT for a field that it is too old to know.
    if (answer.result == NVML_ERROR_INVALID_ARGUMENT) answer = {};
    if (answer.result == NVML_ERROR_NOT_SUPPORTED) unsupported.insert(wanted_[i]);
    answers_[wanted_[i]] = answer;
  }
}

}  // namespace gpukit::nvml
