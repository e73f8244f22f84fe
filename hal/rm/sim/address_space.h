// A GPU's virtual addresses: the only way in which a channel reaches memory.

#ifndef GPUKIT_HAL_RM_SIM_ADDRESS_SPACE_H_
#define GPUKIT_HAL_RM_SIM_ADDRESS_SPACE_H_

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "hal/rm/sim/memory.h"

namespace gpukit::rm::simulated {

// Disjoint ranges of addresses, each with a value. No range may wrap around.
template <typename T>
class Ranges {
 public:
  struct Range {
    uint64_t start = 0;
    uint64_t end = 0;
    T value;
  };

  const std::map<uint64_t, Range>& all() const { return by_end_; }

  // The range that holds `address`, or null.
  Range* Find(uint64_t address) {
    const auto found = by_end_.upper_bound(address);
    return found != by_end_.end() && found->second.start <= address ? &found->second : nullptr;
  }

  bool Overlaps(uint64_t start, uint64_t end) const {
    const auto found = by_end_.upper_bound(start);
    return found != by_end_.end() && found->second.start < end;
  }

  // The lowest aligned address from which `length` bytes are free, between `low` and `high`.
  std::optional<uint64_t> FindGap(uint64_t low, uint64_t high, uint64_t length,
                                  uint64_t alignment) const {
    for (uint64_t at = low;;) {
      at = (at + alignment - 1) / alignment * alignment;
      if (at > high || length > high - at) return std::nullopt;
      if (!Overlaps(at, at + length)) return at;
      at = by_end_.upper_bound(at)->first;
    }
  }

  // Replaces whatever was there.
  void Put(uint64_t start, uint64_t end, T value) {
    Erase(start, end);
    by_end_[end] = {start, end, std::move(value)};
  }

  // What is left of a range on either side keeps its value.
  void Erase(uint64_t start, uint64_t end) {
    while (Overlaps(start, end)) {
      const Range old = std::move(by_end_.extract(by_end_.upper_bound(start)).mapped());
      if (old.start < start) by_end_[start] = {old.start, start, old.value};
      if (old.end > end) by_end_[old.end] = {end, old.end, old.value};
    }
  }

 private:
  std::map<uint64_t, Range> by_end_;
};

struct GpuMapping {
  std::shared_ptr<Memory> memory;
  uint64_t origin = 0;  // The address that the memory's first byte would have, modulo 2^64.
  bool writable = true;
};

struct AddressSpace {
  Ranges<GpuMapping> mappings;
  Ranges<bool> taken;     // What RM has given out. UVM's callers choose their addresses.
  bool external = false;  // Made for UVM, which alone maps memory into it.
  bool registered = false;
};

// Takes a range of an address space, or maps memory there, for as long as it lives.
class Claim {
 public:
  Claim(std::shared_ptr<AddressSpace> space, uint64_t start, uint64_t end, bool takes,
        std::optional<GpuMapping> mapping = std::nullopt)
      : space_(std::move(space)), start_(start), end_(end), takes_(takes), maps_(mapping) {
    if (takes_) space_->taken.Put(start_, end_, true);
    if (mapping) space_->mappings.Put(start_, end_, *std::move(mapping));
  }
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim() {
    if (takes_) space_->taken.Erase(start_, end_);
    if (maps_) space_->mappings.Erase(start_, end_);
  }

  uint64_t start() const { return start_; }
  uint64_t end() const { return end_; }
  bool takes() const { return takes_; }

 private:
  std::shared_ptr<AddressSpace> space_;
  uint64_t start_;
  uint64_t end_;
  bool takes_;
  bool maps_;
};

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_ADDRESS_SPACE_H_
