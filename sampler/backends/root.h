#ifndef GPUKIT_SAMPLER_BACKENDS_ROOT_H_
#define GPUKIT_SAMPLER_BACKENDS_ROOT_H_

#include <string>

#include "absl/status/statusor.h"

namespace gpukit {

// The folder to read for this value of --root: "/" if it is empty. A wrong one is an
// InvalidArgument that names the nearest right one.
absl::StatusOr<std::string> CheckRoot(const std::string& flag);

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_BACKENDS_ROOT_H_
