#ifndef GPUKIT_HAL_RM_SIM_FAULTS_H_
#define GPUKIT_HAL_RM_SIM_FAULTS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "hal/rm/abi/abi.h"
#include "hal/rm/sim/profile.h"

namespace gpukit::rm::simulated {

// A call, as far as a fault can tell it from others.
struct Target {
  std::optional<CallKind> kind;  // Unset for the opening of a file.
  uint32_t number = 0;
  std::optional<CallKind> inner_kind;  // The class of RM_ALLOC or the control of RM_CONTROL.
  uint32_t inner_number = 0;
  std::optional<uint32_t> gpu;
};

// Counts a call against every fault that it matches, and returns the first that strikes.
inline std::optional<SimFault> Strike(std::vector<SimFault>& faults, const Target& call) {
  std::optional<SimFault> struck;
  for (SimFault& fault : faults) {
    const bool outer = fault.kind == call.kind && fault.number == call.number;
    const bool inner =
        call.inner_kind && fault.kind == call.inner_kind && fault.number == call.inner_number;
    if (!(outer || inner) || (fault.gpu && fault.gpu != call.gpu)) continue;
    if (fault.after > 0) {
      --fault.after;
    } else if (!struck && fault.times != 0) {
      if (fault.times) --*fault.times;
      struck = fault;
    }
  }
  return struck;
}

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_FAULTS_H_
