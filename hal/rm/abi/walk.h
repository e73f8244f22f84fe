// The one decoder of a call's bytes, for the engine and for the trace tools.

#ifndef GPUKIT_HAL_RM_ABI_WALK_H_
#define GPUKIT_HAL_RM_ABI_WALK_H_

#include <cerrno>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"

namespace gpukit::rm {

inline constexpr size_t kMostCallBytes = 1 << 20;  // RMAPI_PARAM_COPY_MAX_PARAMS_SIZE.

// Why a call must not reach the driver, and how it fails.
struct Denial {
  std::string why;
  uint32_t status = 0;     // RM's, for a call that has a status field.
  int error = EINVAL;      // The errno, for other calls or if `status` is 0.
  bool has_reply = false;  // The call's buffers are copied back despite the failure.
  bool as_driver = false;  // The driver would fail the call too, so this is not a refusal.
  bool by_quota = false;   // The call is sound, and a limit of the tenant's stops it.
};

// Empty if the call goes on.
using Verdict = std::optional<Denial>;

// False for a member of a union that the struct at `holder` does not select.
inline bool IsPresent(const Field& field, const uint8_t* holder) {
  return field.when_offset == kNoOffset ||
         LoadValue(holder + field.when_offset, 4) == field.when_value;
}

// Matches the buffers of a call with the ABI table. They may hold anything, and are only read.
struct Walk {
  struct Buffer {
    uint32_t parent = 0;          // The index of the earlier buffer that points to this one.
    uint32_t pointer_offset = 0;  // The pointer's offset in that buffer.
    std::span<const uint8_t> bytes;

    // What Run finds. The buffer is a whole number of `layout`, which is null for plain bytes.
    bool explained = false;
    const Layout* layout = nullptr;
  };

  // One element of a field that is not plain data.
  struct Slot {
    const Field* field = nullptr;
    uint32_t buffer = 0;
    uint32_t offset = 0;
    uint32_t index = 0;
    uint32_t client = 0;  // For an object: the client that the struct names for it, if any.
    uint32_t child = 0;   // For a pointer: its buffer, if any.
  };

  // A pointer whose buffer is missing, or with no field the argument itself.
  struct Gap {
    const Field* field = nullptr;
    uint32_t parent = 0;
    uint32_t pointer_offset = 0;
    uint64_t size = 0;
  };

  // Fills in the rest from `buffers`, which start with the ioctl's argument if it has one. A walk
  // can be used again, and then allocates nothing.
  void Run(const Abi& abi, bool uvm, uint32_t request);

  // `flaw`, or else what the first gap means.
  Verdict Check() const;

  bool MakesClient() const;

  // Without fields if there is no such buffer.
  Params Argument() const;
  Params Parameters() const;

  uint64_t ValueOf(const Slot& slot) const {
    return LoadValue(&buffers[slot.buffer].bytes[slot.offset], slot.field->size);
  }

  std::vector<Buffer> buffers;

  CallKind kind = CallKind::kEscape;  // These three describe the innermost named call.
  uint32_t number = 0;
  uint32_t size = 0;
  const Call* call = nullptr;      // Null if the table lacks it at this size.
  const Call* selected = nullptr;  // The class or control, if the table has it.
  const Field* status = nullptr;   // In the argument, if that is there.
  uint32_t params = 0;             // The buffer of the class or control. 0 if there is none.
  std::vector<Slot> slots;
  std::vector<Gap> gaps;
  Verdict flaw;  // The first. The walk goes on past it, as far as the table leads.
};

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_ABI_WALK_H_
