#ifndef GPUKIT_POLICY_PRIORITY_H_
#define GPUKIT_POLICY_PRIORITY_H_

#include <span>

#include "hal/metric.h"

namespace gpukit {

// The sources of `metric`, best first. Readings from any other are ignored. Thread-safe.
std::span<const Source> Priority(Metric metric);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_PRIORITY_H_
