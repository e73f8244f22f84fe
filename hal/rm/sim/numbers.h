// Numbers from NVIDIA's open headers that only the simulator needs, under NVIDIA's names. Those of
// a channel's methods are beside the engine that executes them.

#ifndef GPUKIT_HAL_RM_SIM_NUMBERS_H_
#define GPUKIT_HAL_RM_SIM_NUMBERS_H_

#include <cstdint>

#include "hal/rm/constants/constants.h"  // IWYU pragma: export

namespace gpukit::rm::simulated {

inline constexpr uint64_t kPage = 4096;
inline constexpr uint64_t kAddressLimit = uint64_t{1} << 49;  // Of a GPU's virtual addresses.

constexpr uint64_t RoundUp(uint64_t value, uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

// The field that NVIDIA's headers write as `high:low`.
constexpr uint32_t Bits(uint32_t word, int high, int low) {
  return (word >> low) & (UINT32_MAX >> (31 - high + low));
}
constexpr bool Bit(uint32_t word, int bit) { return Bits(word, bit, bit) != 0; }
constexpr uint64_t Join(uint32_t high, uint32_t low) { return (uint64_t{high} << 32) | low; }

// Whether `length` bytes from `offset` lie within `size`.
constexpr bool Within(uint64_t offset, uint64_t length, uint64_t size) {
  return offset <= size && length <= size - offset;
}

// NOLINTBEGIN(readability-identifier-naming)

// nvstatuscodes.h
inline constexpr uint32_t NV_ERR_ILLEGAL_ACTION = 0x16;
inline constexpr uint32_t NV_ERR_INVALID_BASE = 0x20;
inline constexpr uint32_t NV_ERR_INVALID_CHANNEL = 0x21;
inline constexpr uint32_t NV_ERR_INVALID_EVENT = 0x28;
inline constexpr uint32_t NV_ERR_INVALID_OFFSET = 0x37;
inline constexpr uint32_t NV_ERR_UVM_ADDRESS_IN_USE = 0x68;

// class/
inline constexpr uint32_t NV50_P2P = 0x503b;
inline constexpr uint32_t GT200_DEBUGGER = 0x83de;
inline constexpr uint32_t FERMI_CONTEXT_SHARE_A = 0x9067;
inline constexpr uint32_t VOLTA_USERMODE_A = 0xc361;
inline constexpr uint32_t TURING_USERMODE_A = 0xc461;
inline constexpr uint32_t AMPERE_USERMODE_A = 0xc561;
inline constexpr uint32_t VOLTA_CHANNEL_GPFIFO_A = 0xc36f;
inline constexpr uint32_t TURING_CHANNEL_GPFIFO_A = 0xc46f;
inline constexpr uint32_t AMPERE_CHANNEL_GPFIFO_A = 0xc56f;
inline constexpr uint32_t AMPERE_DMA_COPY_B = 0xc7b5;
inline constexpr uint32_t AMPERE_COMPUTE_B = 0xc7c0;
inline constexpr uint32_t ADA_COMPUTE_A = 0xc9c0;
inline constexpr uint32_t HOPPER_USERMODE_A = 0xc661;
inline constexpr uint32_t HOPPER_CHANNEL_GPFIFO_A = 0xc86f;
inline constexpr uint32_t HOPPER_DMA_COPY_A = 0xc8b5;
inline constexpr uint32_t HOPPER_COMPUTE_A = 0xcbc0;
inline constexpr uint32_t BLACKWELL_USERMODE_A = 0xc761;
inline constexpr uint32_t BLACKWELL_CHANNEL_GPFIFO_A = 0xc96f;
inline constexpr uint32_t BLACKWELL_CHANNEL_GPFIFO_B = 0xca6f;
inline constexpr uint32_t BLACKWELL_DMA_COPY_A = 0xc9b5;
inline constexpr uint32_t BLACKWELL_DMA_COPY_B = 0xcab5;
inline constexpr uint32_t BLACKWELL_COMPUTE_A = 0xcdc0;
inline constexpr uint32_t BLACKWELL_COMPUTE_B = 0xcec0;

// class/cl2080_notification.h
inline constexpr uint32_t NV2080_ENGINE_TYPE_GRAPHICS = 1;
inline constexpr uint32_t NV2080_ENGINE_TYPE_COPY0 = 9;
inline constexpr uint32_t NV2080_NOTIFIERS_TIMER = 11;
inline constexpr uint32_t NV2080_NOTIFIERS_GRAPHICS = 12;
inline constexpr uint32_t NV2080_NOTIFIERS_CE0 = 23;
inline constexpr uint32_t NV2080_NOTIFIERS_FIFO_EVENT_MTHD = 35;
inline constexpr uint32_t NV2080_NOTIFIERS_RC_ERROR = 37;
inline constexpr uint32_t NV2080_NOTIFIERS_MAXCOUNT = 198;

// nvos.h
inline constexpr uint32_t NV01_EVENT_NONSTALL_INTR = 0x8000000;
inline constexpr uint32_t NVOS32_ALLOC_FLAGS_FIXED_ADDRESS_ALLOCATE = 0x10;
inline constexpr uint32_t NV_VASPACE_ALLOCATION_FLAGS_IS_EXTERNALLY_OWNED = 0x8;
inline constexpr uint32_t NV_VASPACE_ALLOCATION_INDEX_GPU_DEVICE = 3;

// nverror.h: the numbers of Xid errors.
inline constexpr uint32_t ROBUST_CHANNEL_GR_EXCEPTION = 13;
inline constexpr uint32_t ROBUST_CHANNEL_FIFO_ERROR_MMU_ERR_FLT = 31;
inline constexpr uint32_t ROBUST_CHANNEL_PBDMA_ERROR = 32;
inline constexpr uint32_t ROBUST_CHANNEL_CE0_ERROR = 39;

// NOLINTEND(readability-identifier-naming)

// Classes of one kind share their low byte.
constexpr bool IsOfKind(uint32_t class_id, uint32_t example) {
  return class_id >= VOLTA_USERMODE_A && (class_id & 0xff) == (example & 0xff);
}
constexpr bool IsChannel(uint32_t id) { return IsOfKind(id, AMPERE_CHANNEL_GPFIFO_A); }
constexpr bool IsUsermode(uint32_t id) { return IsOfKind(id, AMPERE_USERMODE_A); }
constexpr bool IsCopy(uint32_t id) { return IsOfKind(id, AMPERE_DMA_COPY_B); }
constexpr bool IsCompute(uint32_t id) { return IsOfKind(id, ADA_COMPUTE_A); }

// The first two are part of the graphics engine.
inline constexpr uint32_t kCopyEngines = 5;
constexpr bool IsCopyEngine(uint32_t type) {
  return type >= NV2080_ENGINE_TYPE_COPY0 && type < NV2080_ENGINE_TYPE_COPY0 + kCopyEngines;
}

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_NUMBERS_H_
