#ifndef GPUKIT_EXPORTERS_COST_HTML_H_
#define GPUKIT_EXPORTERS_COST_HTML_H_

#include <string>

#include "policy/cost.h"

namespace gpukit {

// One page with tables and plots. It has no script, and loads nothing.
std::string CostToHtml(const Cost& cost);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_COST_HTML_H_
