// How much of the machine's memory is taken, by this process and by all that were forked from it.

#ifndef GPUKIT_HAL_RM_SIM_POOLS_H_
#define GPUKIT_HAL_RM_SIM_POOLS_H_

#include <cstdint>
#include <vector>

#include "hal/rm/sim/process_table.h"

namespace gpukit::rm::simulated {

// A pool is a GPU's video memory, by its index, or kSystem. What a process holds comes back at its
// end. Within a process it is not thread-safe.
class Pools {
 public:
  static constexpr uint32_t kSystem = 32;

  uint64_t Used(uint32_t pool) const;

  // False, with no change, if more than `capacity` would then be used.
  bool Take(uint32_t pool, uint64_t bytes, uint64_t capacity);
  void Give(uint32_t pool, uint64_t bytes);

  // For good, and for this process and its later children only.
  void SetAside(uint32_t pool, uint64_t bytes) { set_aside_[pool] += bytes; }

 private:
  ProcessTable<kSystem + 1> table_;
  std::vector<uint64_t> set_aside_ = std::vector<uint64_t>(kSystem + 1);
};

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_POOLS_H_
