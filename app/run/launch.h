// What `run` and `trace capture` share.

#ifndef GPUKIT_APP_RUN_LAUNCH_H_
#define GPUKIT_APP_RUN_LAUNCH_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "app/cli/command.h"
#include "broker/client/client.h"
#include "guest/sandbox/sandbox.h"

namespace gpukit {

struct LaunchOptions {
  sandbox::Options sandbox;
  std::string network = "none";
};

// The sandbox's flags, and the program. `options` outlives the flags.
void AddLaunchFlags(LaunchOptions& options, std::vector<Flag>& flags);

// Without its folder or its arguments, which may be secret.
std::string ProgramName(const LaunchOptions& options);

// sandbox::Run with those flags.
absl::StatusOr<int> Launch(const LaunchOptions& options, std::shared_ptr<broker::Device> device);

// The result of a command that ends as its program did. If a signal killed the program, the same
// signal kills this process, so finish all other work first.
absl::Status EndLike(int wait_status);

// For a caller that must not lose anything to a mistyped command.
absl::Status CheckLaunch(const LaunchOptions& options);

}  // namespace gpukit

#endif  // GPUKIT_APP_RUN_LAUNCH_H_
