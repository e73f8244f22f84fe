// From the claims that schedulers report to each GPU's allocations.

#ifndef GPUKIT_POLICY_ALLOCATIONS_H_
#define GPUKIT_POLICY_ALLOCATIONS_H_

#include <span>

#include "hal/report.h"
#include "policy/snapshot.h"

namespace gpukit {

// `gpus` are all of the machine's, NVIDIA's first, and otherwise by id. A GPU that no claim names
// is known to be unallocated only if every claim of a GPU says which it means.
void AssignClaims(std::span<const DeviceReport> reports, std::span<Gpu> gpus);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_ALLOCATIONS_H_
