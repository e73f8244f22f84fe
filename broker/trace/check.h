// Tells from a trace, and with no driver, which of its calls the broker would refuse.

#ifndef GPUKIT_BROKER_TRACE_CHECK_H_
#define GPUKIT_BROKER_TRACE_CHECK_H_

#include <string>

#include "absl/status/statusor.h"
#include "broker/trace/compare.h"

namespace gpukit::trace {

// With no `driver_version` it takes the trace's, or else the release that fits its calls best. Each
// distinct refusal is one of the findings' differences.
absl::StatusOr<Findings> Check(const std::string& path, const std::string& driver_version);

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_CHECK_H_
