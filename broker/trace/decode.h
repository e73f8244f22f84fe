// What the ABI table says of a call's bytes.

#ifndef GPUKIT_BROKER_TRACE_DECODE_H_
#define GPUKIT_BROKER_TRACE_DECODE_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "broker/trace/event.h"
#include "hal/rm/abi.h"

namespace gpukit::trace {

// Of a field that is longer than 8 bytes, the first 8.
inline uint64_t Load(const Bytes& bytes, size_t offset, size_t size) {
  uint64_t value = 0;
  std::memcpy(&value, bytes.data() + offset, size < 8 ? size : 8);
  return value;
}

inline void Store(Bytes& bytes, size_t offset, size_t size, uint64_t value) {
  std::memcpy(bytes.data() + offset, &value, size < 8 ? size : 8);
}

// False for a member of a union that the struct at `base` does not select.
inline bool IsPresent(const rm::Field& field, const Bytes& bytes, size_t base) {
  return field.when_offset == rm::kNoOffset ||
         Load(bytes, base + field.when_offset, 4) == field.when_value;
}

// One element of a field that is not plain data.
struct Slot {
  const rm::Field* field = nullptr;
  uint32_t buffer = 0;
  uint32_t offset = 0;
  uint32_t client = 0;  // For an object: its client's handle before the call.

  uint64_t Get(const Bytes& bytes) const { return Load(bytes, offset, field->size); }
  void Set(Bytes& bytes, uint64_t value) const { Store(bytes, offset, field->size, value); }
};

struct Decoded {
  struct Gap {
    uint32_t parent = 0;
    uint32_t offset = 0;
    uint64_t size = 0;
  };

  uint32_t number = 0;
  const rm::Call* call = nullptr;  // Null if the table lacks it at this size.

  // The class or control, whether or not the table has it.
  std::optional<uint32_t> selected;
  const rm::Field* status = nullptr;  // In the argument, if it has one.

  // One for each buffer, which is a whole number of them. Null for plain or unexplained bytes.
  std::vector<const rm::Layout*> layouts;
  std::vector<Slot> slots;
  std::vector<Gap> gaps;  // Pointers whose buffers the event lacks.

  // Why the call cannot be made safely in another process than its own. Empty if it can, once
  // every slot has been rewritten.
  std::string obstacle;

  bool Selects(rm::CallKind kind) const { return selected && call->selector == kind; }
};

// `event` is an ioctl. Layouts follow from what the buffers held before it.
Decoded Decode(const rm::Abi& abi, const Event& event);

// The driver's own status, where the call has one and the event shows it.
std::optional<uint32_t> StatusOf(const Decoded& decoded, const Event& event);
bool Succeeded(const Decoded& decoded, const Event& event);

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_DECODE_H_
