#include "hal/rm/sim/pools.h"

#include <algorithm>

namespace gpukit::rm::simulated {

uint64_t Pools::Used(uint32_t pool) const {
  uint64_t used = set_aside_[pool];
  for (const auto& row : table_.rows()) {
    if (row.values[pool] != 0 && row.IsAlive()) used += row.values[pool];
  }
  return used;
}

// Two that ask at the same moment may both fail, but never both succeed.
bool Pools::Take(uint32_t pool, uint64_t bytes, uint64_t capacity) {
  auto* const own = table_.Own();
  if (own == nullptr || bytes > capacity) return false;
  own->values[pool] += bytes;
  if (Used(pool) <= capacity) return true;
  Give(pool, bytes);
  return false;
}

// A child of fork has not taken what its parent had.
void Pools::Give(uint32_t pool, uint64_t bytes) {
  auto* const own = table_.Own();
  if (own != nullptr) own->values[pool] -= std::min<uint64_t>(bytes, own->values[pool]);
}

}  // namespace gpukit::rm::simulated
