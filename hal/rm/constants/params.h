// Reads and writes a call's parameters by field name, so that one piece of code serves every driver
// version.

#ifndef GPUKIT_HAL_RM_CONSTANTS_PARAMS_H_
#define GPUKIT_HAL_RM_CONSTANTS_PARAMS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "hal/rm/abi.h"

namespace gpukit::rm {

// A view of bytes that it does not own. A field that the layout lacks, or an index past its end,
// reads as 0, takes no value and makes ok() false. Not thread-safe.
class Params {
 public:
  // `data` has the layout's size. If either is null there are no fields.
  Params(const Layout* layout, void* data)
      : layout_(data == nullptr ? nullptr : layout), data_(static_cast<uint8_t*>(data)) {}

  bool ok() const { return ok_; }
  const Layout* layout() const { return layout_; }
  void* data() const { return data_; }

  bool Has(std::string_view name) const { return Find(name) != nullptr; }

  // The length of an array.
  uint32_t Count(std::string_view name) {
    const Field* field = Require(name, 0);
    return field == nullptr ? 0 : field->count;
  }

  uint64_t Get64(std::string_view name, uint32_t index = 0) {
    uint64_t value = 0;
    const std::span<uint8_t> bytes = Scalar(name, index);
    if (!bytes.empty()) std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }
  uint32_t Get(std::string_view name, uint32_t index = 0) {
    return static_cast<uint32_t>(Get64(name, index));
  }
  void* GetPointer(std::string_view name) {
    return reinterpret_cast<void*>(Get64(name));  // NOLINT(performance-no-int-to-ptr)
  }

  void Set(std::string_view name, uint64_t value, uint32_t index = 0) {
    const std::span<uint8_t> bytes = Scalar(name, index);
    if (!bytes.empty()) std::memcpy(bytes.data(), &value, bytes.size());
  }
  void SetPointer(std::string_view name, const void* pointer) {
    Set(name, reinterpret_cast<uintptr_t>(pointer));
  }

  // All of an array of bytes.
  std::span<uint8_t> Bytes(std::string_view name) {
    const Field* field = Require(name, 0);
    if (field == nullptr) return {};
    return {data_ + field->offset, (size_t{field->count - 1} * field->stride) + field->size};
  }
  std::string GetText(std::string_view name) {
    const std::span<uint8_t> bytes = Bytes(name);
    return {bytes.begin(), std::ranges::find(bytes, 0)};
  }
  // Cuts `text` to leave room for a 0, and fills the rest with zeros.
  void SetText(std::string_view name, std::string_view text) {
    const std::span<uint8_t> bytes = Bytes(name);
    std::ranges::fill(bytes, 0);
    if (!bytes.empty()) std::ranges::copy(text.substr(0, bytes.size() - 1), bytes.begin());
  }

 private:
  const Field* Find(std::string_view name) const {
    return layout_ == nullptr ? nullptr : layout_->Find(name);
  }

  const Field* Require(std::string_view name, uint32_t index) {
    const Field* field = Find(name);
    if (field != nullptr && index < field->count) return field;
    ok_ = false;
    return nullptr;
  }

  std::span<uint8_t> Scalar(std::string_view name, uint32_t index) {
    const Field* field = Require(name, index);
    if (field == nullptr) return {};
    return {data_ + field->offset + (size_t{index} * field->stride),
            std::min<size_t>(field->size, sizeof(uint64_t))};
  }

  const Layout* layout_;
  uint8_t* data_;
  bool ok_ = true;
};

// Parameters with bytes of their own, all 0 at first. A null `call` has no fields.
class OwnParams : public Params {
 public:
  explicit OwnParams(const Call* call)
      : OwnParams(call == nullptr ? nullptr : call->params, Allocate(call)) {}

  uint32_t size() const { return layout() == nullptr ? 0 : layout()->size; }

 private:
  using Storage = std::unique_ptr<uint64_t[]>;

  OwnParams(const Layout* layout, Storage storage)
      : Params(layout, storage.get()), storage_(std::move(storage)) {}

  static Storage Allocate(const Call* call) {
    if (call == nullptr || call->params == nullptr) return nullptr;
    return std::make_unique<uint64_t[]>((call->params->size / sizeof(uint64_t)) + 1);
  }

  Storage storage_;
};

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_CONSTANTS_PARAMS_H_
