// A GPU serves the busy channel groups of all processes in rounds, each for its time slice. Time is
// counted in bytes moved, so that the division does not depend on the host's load.

#ifndef GPUKIT_HAL_RM_SIM_RUN_LIST_H_
#define GPUKIT_HAL_RM_SIM_RUN_LIST_H_

#include <cstdint>

#include "hal/rm/sim/process_table.h"

namespace gpukit::rm::simulated {

inline constexpr int64_t kBytesPerMicrosecond = 2048;

// Keeps the rounds of the processes in step. Within a process it is not thread-safe.
class RunList {
 public:
  // Whether this process has work for the GPU. Nobody waits for one that has none.
  void SetBusy(uint32_t gpu, bool busy);

  // Once its groups have had their slices. False until the other processes' have had theirs too.
  bool NextRound(uint32_t gpu);

 private:
  static constexpr uint32_t kGpus = 32;
  static constexpr uint32_t kLastSeen = kGpus;

  // The earliest among the others that are busy, or 0.
  uint64_t OthersStage(uint32_t gpu);

  // For each GPU, 0 while idle; else odd during a round and even after it. Then a time.
  ProcessTable<kGpus + 1> stages_;
};

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_RUN_LIST_H_
