// The program's variables.

#ifndef GPUKIT_GUEST_SANDBOX_ENVIRONMENT_H_
#define GPUKIT_GUEST_SANDBOX_ENVIRONMENT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "guest/sandbox/options.h"
#include "guest/sandbox/view.h"

namespace gpukit::sandbox {

// Each is NAME=VALUE.
absl::StatusOr<std::vector<std::string>> PlanEnvironment(const Options& options, const View& view);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_ENVIRONMENT_H_
