// Decides which reports are about the same GPU.

#ifndef GPUKIT_POLICY_MATCH_H_
#define GPUKIT_POLICY_MATCH_H_

#include <map>
#include <span>
#include <string>
#include <vector>

#include "hal/report.h"

namespace gpukit {

// The reports about one GPU, in the order of their sources.
using ReportGroup = std::vector<const DeviceReport*>;

// Groups by id; a report with only a UUID joins the GPU that has it.
//
// As a last resort, reports with an `ordinal` pair up with the same vendor's GPUs that their source
// has not placed, in the order of the PCI addresses, but only if there are equally many of each.
std::map<std::string, ReportGroup> GroupByGpu(std::span<const DeviceReport> reports);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_MATCH_H_
