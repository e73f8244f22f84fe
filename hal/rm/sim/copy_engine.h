// The copy engine, after class/clc7b5.h: copies and fills of pitch-linear memory.

#ifndef GPUKIT_HAL_RM_SIM_COPY_ENGINE_H_
#define GPUKIT_HAL_RM_SIM_COPY_ENGINE_H_

#include <array>
#include <cstdint>

#include "hal/rm/sim/mmu.h"

namespace gpukit::rm::simulated {

class CopyEngine {
 public:
  // Only while it is not busy.
  void Execute(uint32_t method, uint32_t data, Mmu& mmu);

  // A long copy takes several turns.
  bool busy() const { return busy_; }
  void Continue(Mmu& mmu);

 private:
  uint32_t Get(uint32_t method) const { return methods_[method / 4]; }
  uint64_t Address(uint32_t upper_method) const;
  bool ReadsSource() const;
  void Launch(Mmu& mmu);
  uint64_t Remap(uint64_t from, uint64_t to, uint64_t elements, Mmu& mmu) const;
  void Finish(Mmu& mmu);

  std::array<uint32_t, 0x800 / 4> methods_ = {};
  bool busy_ = false;
  uint32_t line_ = 0;
  uint64_t element_ = 0;  // Within the line.
};

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_COPY_ENGINE_H_
