// What a channel's engines can do in one turn: reach memory, raise interrupts, and fail.

#ifndef GPUKIT_HAL_RM_SIM_MMU_H_
#define GPUKIT_HAL_RM_SIM_MMU_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "hal/rm/sim/address_space.h"
#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {

struct Failure {
  uint32_t xid = 0;
  std::string cause;
};

// In the order of the host's and the copy engine's class headers.
enum class Reduction : uint8_t { kMin, kMax, kXor, kAnd, kOr, kAdd, kIncrement, kDecrement };

struct Release {
  uint64_t address = 0;
  uint64_t payload = 0;
  bool wide = false;       // The payload has 64 bits.
  bool timestamp = false;  // With a timestamp, 16 bytes are written.
  std::optional<Reduction> reduction;
  bool is_signed = false;
};

// After the first failure it reaches nothing more.
class Mmu {
 public:
  // From Hopper on, methods take addresses of 57 bits.
  Mmu(AddressSpace& space, bool long_addresses) : space_(space), long_addresses_(long_addresses) {}

  bool long_addresses() const { return long_addresses_; }

  // From two methods. Before Hopper, the first has `old_bits` bits.
  uint64_t Address(uint32_t upper, uint32_t lower, int old_bits = 8) const {
    return Join(Bits(upper, (long_addresses_ ? 25 : old_bits) - 1, 0), lower);
  }

  // As many of the bytes as lie in one piece. Empty after a failure.
  std::span<uint8_t> Reach(uint64_t address, uint64_t length, bool write);

  void Read(uint64_t address, std::span<uint8_t> to);
  void Write(uint64_t address, std::span<const uint8_t> from);

  // These are atomic, and so need an aligned address.
  uint64_t Load(uint64_t address, bool wide);
  void Signal(const Release& release);

  void Fail(uint32_t xid, std::string cause);
  const std::optional<Failure>& failure() const { return failure_; }

  // A non-stall interrupt.
  void Interrupt() { interrupted_ = true; }
  bool interrupted() const { return interrupted_; }

  // Whether the turn goes on. It is short, because the driver's calls wait for its end.
  bool may_continue() const { return !failure_ && spent_ < kBytesInTurn; }
  bool worked() const { return spent_ > 0; }
  uint64_t spent() const { return spent_; }
  void Spend(uint64_t bytes) { spent_ += bytes; }

  static constexpr uint64_t kBytesInTurn = 2 << 20;

 private:
  uint8_t* ReachWord(uint64_t address, uint64_t size, bool write);

  AddressSpace& space_;
  const bool long_addresses_;
  std::optional<Failure> failure_;
  bool interrupted_ = false;
  uint64_t spent_ = 0;
};

// "0x1f".
std::string Hex(uint64_t value);

// In nanoseconds.
uint64_t GpuTime();

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_MMU_H_
