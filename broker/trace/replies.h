// What a simulator profile takes from a trace.

#ifndef GPUKIT_BROKER_TRACE_REPLIES_H_
#define GPUKIT_BROKER_TRACE_REPLIES_H_

#include <string>

#include "absl/status/statusor.h"
#include "hal/rm/sim/profile.h"

namespace gpukit::trace {

// The controls whose replies the trace shows, in its order. A trace with none is an error.
absl::StatusOr<rm::Recording> RecordedReplies(const std::string& path);

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_REPLIES_H_
