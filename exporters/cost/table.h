#ifndef GPUKIT_EXPORTERS_COST_TABLE_H_
#define GPUKIT_EXPORTERS_COST_TABLE_H_

#include <string>

#include "policy/cost.h"

namespace gpukit {

// For people. What is unknown is a dash. That of a measured program has no users or jobs.
std::string CostToTable(const Cost& cost, int width, bool color);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_COST_TABLE_H_
