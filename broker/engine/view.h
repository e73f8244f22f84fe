// Reads and writes a driver struct by the ABI table.

#ifndef GPUKIT_BROKER_ENGINE_VIEW_H_
#define GPUKIT_BROKER_ENGINE_VIEW_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "hal/rm/abi.h"

namespace gpukit::broker {

using Uuid = std::array<uint8_t, 16>;

// Little-endian, and at most 8 bytes.
inline uint64_t LoadValue(const uint8_t* at, uint32_t size) {
  uint64_t value = 0;
  std::memcpy(&value, at, size);
  return value;
}
inline void StoreValue(uint8_t* at, uint32_t size, uint64_t value) {
  std::memcpy(at, &value, size);
}

// A field that the table lacks reads as 0 and sets `broken`, on which the call must be refused.
class View {
 public:
  View(const rm::Layout* layout, uint8_t* bytes, bool& broken)
      : layout_(layout), bytes_(bytes), broken_(broken) {}

  bool Has(std::string_view name) const {
    return layout_ != nullptr && layout_->Find(name) != nullptr;
  }

  const rm::Field& Field(std::string_view name) const {
    static constexpr rm::Field kMissing{.count = 0};
    const rm::Field* field = layout_ == nullptr ? nullptr : layout_->Find(name);
    if (field == nullptr) broken_ = true;
    return field == nullptr ? kMissing : *field;
  }

  uint8_t* At(const rm::Field& field, uint32_t index = 0) const {
    return bytes_ + field.offset + size_t{index} * field.stride;
  }

  uint64_t Get(std::string_view name, uint32_t index = 0) const {
    const rm::Field& field = Field(name);
    return index < field.count ? LoadValue(At(field, index), field.size) : 0;
  }
  uint32_t Get32(std::string_view name, uint32_t index = 0) const {
    return static_cast<uint32_t>(Get(name, index));
  }

  void Set(std::string_view name, uint64_t value, uint32_t index = 0) const {
    const rm::Field& field = Field(name);
    if (index < field.count) StoreValue(At(field, index), field.size, value);
  }

  Uuid GetUuid(std::string_view name, uint32_t index = 0) const {
    Uuid uuid = {};
    const rm::Field& field = Field(name);
    if (index < field.count) std::memcpy(uuid.data(), At(field, index), uuid.size());
    return uuid;
  }

  void SetUuid(std::string_view name, const Uuid& uuid) const {
    const rm::Field& field = Field(name);
    if (field.count > 0) std::memcpy(At(field), uuid.data(), uuid.size());
  }

 private:
  const rm::Layout* layout_;
  uint8_t* bytes_;
  bool& broken_;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_VIEW_H_
