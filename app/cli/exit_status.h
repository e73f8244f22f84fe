#ifndef GPUKIT_APP_CLI_EXIT_STATUS_H_
#define GPUKIT_APP_CLI_EXIT_STATUS_H_

#include <string_view>

#include "absl/status/status.h"

namespace gpukit {

// What a command returns to end gpukit with `exit_status` (0 to 255). A message, if there is one,
// is shown as for any error.
absl::Status ExitWith(int exit_status, std::string_view message = "");

// What ExitWith was given; otherwise 0 for success, 2 for an InvalidArgument and 1 for the rest.
int ExitStatusOf(const absl::Status& status);

}  // namespace gpukit

#endif  // GPUKIT_APP_CLI_EXIT_STATUS_H_
