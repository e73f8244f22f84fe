// Records the calls that a program makes to the real driver, by ptrace. It changes none of them.

#ifndef GPUKIT_BROKER_TRACE_TRACER_H_
#define GPUKIT_BROKER_TRACE_TRACER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "broker/trace/writer.h"
#include "hal/rm/abi/abi.h"

namespace gpukit::trace {

// Returns the program's wait status. Those of its processes that outlive it end with this one. The
// caller has no other child. `abi` says which buffers to read.
absl::StatusOr<int> RunTraced(std::vector<std::string> command, const rm::Abi& abi, Writer& writer);

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_TRACER_H_
