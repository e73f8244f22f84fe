#ifndef GPUKIT_EXPORTERS_COST_JSON_H_
#define GPUKIT_EXPORTERS_COST_JSON_H_

#include <optional>
#include <string>

#include "policy/cost.h"

namespace gpukit {

// docs/reference/cost.md is the reference. `exit_status` is that of a measured program.
std::string CostToJson(const Cost& cost, std::optional<int> exit_status = std::nullopt);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_COST_JSON_H_
