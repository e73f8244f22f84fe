#ifndef GPUKIT_SAMPLER_BACKENDS_BACKENDS_H_
#define GPUKIT_SAMPLER_BACKENDS_BACKENDS_H_

#include <string>

#include "absl/status/statusor.h"
#include "sampler/collector.h"

namespace gpukit {

// The back ends of the OS that this was built for. `root` is the value of --root, or empty; a
// wrong one is an InvalidArgument.
absl::StatusOr<Backends> SystemBackends(const std::string& root);

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_BACKENDS_BACKENDS_H_
