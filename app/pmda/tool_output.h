// What PCP's own tools print.

#ifndef GPUKIT_APP_PMDA_TOOL_OUTPUT_H_
#define GPUKIT_APP_PMDA_TOOL_OUTPUT_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "exporters/pcp/pmns.h"

namespace gpukit::pmda {

// Of `pminfo -m`.
pcp::Names NamesInListing(std::string_view listing);

// Of `pmprobe -v pmcd.pid`. Only a number that names one process.
std::optional<int64_t> PidInProbe(std::string_view answer);

}  // namespace gpukit::pmda

#endif  // GPUKIT_APP_PMDA_TOOL_OUTPUT_H_
