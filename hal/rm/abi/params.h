// Reads and writes a call's parameters by field name, so that one piece of code serves every driver
// version.

#ifndef GPUKIT_HAL_RM_ABI_PARAMS_H_
#define GPUKIT_HAL_RM_ABI_PARAMS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "hal/rm/abi/abi.h"

namespace gpukit::rm {

using Uuid = std::array<uint8_t, 16>;

// Little-endian. Of more than 8 bytes, the first 8.
inline uint64_t LoadValue(const uint8_t* at, size_t size) {
  uint64_t value = 0;
  std::memcpy(&value, at, std::min(size, sizeof(value)));
  return value;
}
inline void StoreValue(uint8_t* at, size_t size, uint64_t value) {
  std::memcpy(at, &value, std::min(size, sizeof(value)));
}

// A view of bytes that it does not own. A field that the layout lacks, or an index past its end,
// reads as 0, takes no value and makes ok() false. Not thread-safe.
class Params {
 public:
  // `data` has the layout's size. If either is null there are no fields. `broken` is set as well
  // when ok() becomes false.
  Params(const Layout* layout, void* data, bool* broken = nullptr)
      : layout_(data == nullptr ? nullptr : layout),
        data_(static_cast<uint8_t*>(data)),
        broken_(broken) {}

  bool ok() const { return ok_; }
  const Layout* layout() const { return layout_; }
  void* data() const { return data_; }

  bool Has(std::string_view name) const { return Find(name) != nullptr; }

  // One that is missing has no element.
  const Field& FieldOf(std::string_view name) const {
    static constexpr Field kMissing{.count = 0};
    const Field* field = Find(name);
    if (field == nullptr) Break();
    return field == nullptr ? kMissing : *field;
  }

  // The length of an array.
  uint32_t Count(std::string_view name) const { return FieldOf(name).count; }

  // The bytes of one element.
  std::span<uint8_t> Element(std::string_view name, uint32_t index = 0) const {
    const Field& field = FieldOf(name);
    if (index < field.count)
      return {data_ + field.offset + size_t{index} * field.stride, field.size};
    Break();
    return {};
  }

  uint64_t Get64(std::string_view name, uint32_t index = 0) const {
    const std::span<uint8_t> bytes = Element(name, index);
    return bytes.empty() ? 0 : LoadValue(bytes.data(), bytes.size());
  }
  uint32_t Get(std::string_view name, uint32_t index = 0) const {
    return static_cast<uint32_t>(Get64(name, index));
  }
  void* GetPointer(std::string_view name) const {
    return reinterpret_cast<void*>(Get64(name));  // NOLINT(performance-no-int-to-ptr)
  }

  void Set(std::string_view name, uint64_t value, uint32_t index = 0) const {
    const std::span<uint8_t> bytes = Element(name, index);
    if (!bytes.empty()) StoreValue(bytes.data(), bytes.size(), value);
  }
  void SetPointer(std::string_view name, const void* pointer) const {
    Set(name, reinterpret_cast<uintptr_t>(pointer));
  }

  Uuid GetUuid(std::string_view name, uint32_t index = 0) const {
    Uuid uuid = {};
    const std::span<uint8_t> bytes = Element(name, index);
    std::copy_n(bytes.begin(), std::min(bytes.size(), uuid.size()), uuid.begin());
    return uuid;
  }
  void SetUuid(std::string_view name, const Uuid& uuid) const {
    const std::span<uint8_t> bytes = Element(name);
    std::copy_n(uuid.begin(), std::min(bytes.size(), uuid.size()), bytes.begin());
  }

  // From the first byte of an array to its last.
  std::span<uint8_t> Bytes(std::string_view name) const {
    const Field& field = FieldOf(name);
    if (field.count == 0) return {};
    return {data_ + field.offset, (size_t{field.count - 1} * field.stride) + field.size};
  }
  std::string GetText(std::string_view name) const {
    const std::span<uint8_t> bytes = Bytes(name);
    return {bytes.begin(), std::ranges::find(bytes, 0)};
  }
  // Cuts `text` to leave room for a 0, and fills the rest with zeros.
  void SetText(std::string_view name, std::string_view text) const {
    const std::span<uint8_t> bytes = Bytes(name);
    std::ranges::fill(bytes, 0);
    if (!bytes.empty()) std::ranges::copy(text.substr(0, bytes.size() - 1), bytes.begin());
  }

 private:
  const Field* Find(std::string_view name) const {
    return layout_ == nullptr ? nullptr : layout_->Find(name);
  }

  void Break() const {
    ok_ = false;
    if (broken_ != nullptr) *broken_ = true;
  }

  const Layout* layout_;
  uint8_t* data_;
  bool* broken_;
  mutable bool ok_ = true;
};

// A call's parameters with bytes of their own, all 0 at first. A null `call` has no fields.
class OwnParams : public Params {
 public:
  explicit OwnParams(const Call* call) : OwnParams(call, Allocate(call)) {}
  OwnParams(const Abi& abi, CallKind kind, uint32_t number) : OwnParams(abi.Find(kind, number)) {}

  const Call* call() const { return call_; }
  uint32_t size() const { return layout() == nullptr ? 0 : layout()->size; }

 private:
  using Storage = std::unique_ptr<uint64_t[]>;

  OwnParams(const Call* call, Storage storage)
      : Params(call == nullptr ? nullptr : call->params, storage.get()),
        call_(call),
        storage_(std::move(storage)) {}

  static Storage Allocate(const Call* call) {
    if (call == nullptr || call->params == nullptr) return nullptr;
    return std::make_unique<uint64_t[]>((call->params->size / sizeof(uint64_t)) + 1);
  }

  const Call* call_;
  Storage storage_;
};

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_ABI_PARAMS_H_
