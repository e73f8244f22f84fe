#ifndef GPUKIT_EXPORTERS_COST_PLOT_H_
#define GPUKIT_EXPORTERS_COST_PLOT_H_

#include <cstddef>
#include <string>

#include "policy/cost.h"

namespace gpukit {

// An <svg> of one of kPlottedMetrics over all of the cost's time: the mean as a line, the range as
// a band, and a mark for each event. It holds no text from outside. Empty if there is no value.
std::string Plot(const Cost& cost, const GpuCost& gpu, size_t metric);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_COST_PLOT_H_
