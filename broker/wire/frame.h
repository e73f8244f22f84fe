// Building frames and taking them apart. No I/O.

#ifndef GPUKIT_BROKER_WIRE_FRAME_H_
#define GPUKIT_BROKER_WIRE_FRAME_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "broker/wire/protocol.h"  // IWYU pragma: export

namespace gpukit::broker {

static_assert(std::endian::native == std::endian::little, "structs are copied as they are");

using Bytes = std::vector<uint8_t>;

template <typename T>
concept WireStruct = std::has_unique_object_representations_v<T> && sizeof(T) % 8 == 0;

constexpr size_t PaddedSize(size_t size) { return (size + 7) & ~size_t{7}; }

// Cuts `text` to fit a field that is all NULs.
template <size_t N>
void SetText(char (&field)[N], std::string_view text) {
  text.copy(field, N - 1);
}

template <size_t N>
std::string GetText(const char (&field)[N]) {
  return {field, std::find(field, field + N - 1, '\0')};
}

class FrameWriter {
 public:
  // `spare` only lends its room.
  FrameWriter(uint16_t type, uint32_t id, Bytes spare = {}) : frame_(std::move(spare)) {
    constexpr size_t kUsualBytes = 512;
    frame_.clear();
    frame_.reserve(kUsualBytes);
    Put(gpukit_header{GPUKIT_MAGIC, GPUKIT_PROTOCOL_VERSION, type, 0, id});
  }

  template <WireStruct T>
  FrameWriter& Put(const T& value) {
    return Append(&value, sizeof(T));
  }

  FrameWriter& Append(const void* data, size_t size) {
    const auto* bytes = static_cast<const uint8_t*>(data);
    frame_.insert(frame_.end(), bytes, bytes + size);
    return *this;
  }

  void Pad() { frame_.resize(PaddedSize(frame_.size())); }

  Bytes Finish() {
    const auto size = static_cast<uint32_t>(frame_.size() - sizeof(gpukit_header));
    std::memcpy(frame_.data() + offsetof(gpukit_header, size), &size, sizeof(size));
    return std::move(frame_);
  }

 private:
  Bytes frame_;
};

// Reads a payload from front to back. What is not all there is nullopt or false.
class PayloadReader {
 public:
  explicit PayloadReader(std::span<uint8_t> payload) : rest_(payload) {}

  std::optional<std::span<uint8_t>> Take(size_t size) {
    if (size > rest_.size()) return std::nullopt;
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }

  template <WireStruct T>
  bool Get(T& value) {
    const auto bytes = Take(sizeof(T));
    if (bytes) std::memcpy(&value, bytes->data(), sizeof(T));
    return bytes.has_value();
  }

  template <WireStruct T>
  bool Get(uint32_t count, std::vector<T>& values) {
    if (count > rest_.size() / sizeof(T)) return false;
    values.resize(count);
    for (T& value : values) Get(value);
    return true;
  }

  std::span<uint8_t> rest() const { return rest_; }

 private:
  std::span<uint8_t> rest_;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WIRE_FRAME_H_
