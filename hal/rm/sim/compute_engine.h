// What the compute engine does without running code, after NVIDIA's clc6c0.h and clc7c0.h: inline
// writes and semaphores. A launch fails. Methods that only set up launches are ignored.

#ifndef GPUKIT_HAL_RM_SIM_COMPUTE_ENGINE_H_
#define GPUKIT_HAL_RM_SIM_COMPUTE_ENGINE_H_

#include <cstdint>
#include <map>

#include "hal/rm/sim/mmu.h"

namespace gpukit::rm::simulated {

class ComputeEngine {
 public:
  void Execute(uint32_t method, uint32_t data, Mmu& mmu);

 private:
  uint32_t Get(uint32_t method) const;
  void WriteInline(uint32_t data, Mmu& mmu);
  void FinishInline(Mmu& mmu);
  void Report(uint32_t flags, Mmu& mmu);
  void ExecuteReport(uint32_t flags, Mmu& mmu);

  std::map<uint32_t, uint32_t> methods_;
  // The inline write under way.
  uint64_t address_ = 0;
  uint32_t line_length_ = 0;
  uint32_t lines_left_ = 0;
  uint32_t column_ = 0;
};

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_COMPUTE_ENGINE_H_
