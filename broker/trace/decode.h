// What the ABI table says of a call's bytes.

#ifndef GPUKIT_BROKER_TRACE_DECODE_H_
#define GPUKIT_BROKER_TRACE_DECODE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "broker/trace/event.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/walk.h"

namespace gpukit::trace {

inline uint64_t Load(const Bytes& bytes, size_t offset, size_t size) {
  return rm::LoadValue(bytes.data() + offset, size);
}

inline void Store(Bytes& bytes, size_t offset, size_t size, uint64_t value) {
  rm::StoreValue(bytes.data() + offset, size, value);
}

// Over what the buffers of the ioctl `event` held before it. Valid while they stay as they are.
rm::Walk WalkOver(const rm::Abi& abi, const Event& event);

// Adds the buffers that pointers lead to and that `event` lacks, with the argument itself and with
// those of calls that the table lacks. `address` is the argument's. Returns those of the new
// buffers.
using Reader = std::function<bool(uint64_t address, std::span<uint8_t> bytes)>;
std::vector<uint64_t> Complete(const rm::Abi& abi, uint64_t address, const Reader& read,
                               Event& event);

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
  uint32_t number = 0;
  const rm::Call* call = nullptr;  // Null if the table lacks it at this size.

  // The class or control, whether or not the table has it.
  std::optional<uint32_t> selected;
  const rm::Field* status = nullptr;  // In the argument, if it has one.

  // One for each buffer, which is a whole number of them. Null for plain or unexplained bytes.
  std::vector<const rm::Layout*> layouts;
  std::vector<Slot> slots;
  std::vector<rm::Walk::Gap> gaps;
  bool makes_client = false;

  // Why the call cannot be made safely in another process than its own. Empty if it can, once
  // every slot has been rewritten.
  std::string obstacle;
};

// `event` is an ioctl. Layouts follow from what the buffers held before it.
Decoded Decode(const rm::Abi& abi, const Event& event);

// The release that the program's libraries say they are of, or nothing if `event` does not say.
std::string VersionClaimed(const Event& event);

// The driver's own status, where the call has one and the event shows it.
std::optional<uint32_t> StatusOf(const Decoded& decoded, const Event& event);
bool Succeeded(const Decoded& decoded, const Event& event);

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_DECODE_H_
