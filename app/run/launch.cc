#include "app/run/launch.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <utility>

#include "app/cli/exit_status.h"

namespace gpukit {

void AddLaunchFlags(LaunchOptions& options, std::vector<Flag>& flags) {
  flags.insert(
      flags.end(),
      {{"--bind", "DIR", "Let the program write in this folder; repeatable",
        &options.sandbox.binds},
       {"--network", "MODE", "host, or none (the default)", &options.network, {"host", "none"}},
       {"program", "PROGRAM", "The program and its arguments", &options.sandbox.command}});
}

absl::Status CheckLaunch(const LaunchOptions& options) { return sandbox::Check(options.sandbox); }

absl::StatusOr<int> Launch(const LaunchOptions& options, std::shared_ptr<broker::Device> device) {
  sandbox::Options chosen = options.sandbox;
  chosen.host_network = options.network == "host";
  return sandbox::Run(chosen, std::move(device));
}

absl::Status EndLike(int wait_status) {
  if (!WIFSIGNALED(wait_status)) return ExitWith(WEXITSTATUS(wait_status));
  const int number = WTERMSIG(wait_status);
  prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);  // A core of the launcher would help nobody.
  signal(number, SIG_DFL);
  raise(number);
  return ExitWith(128 + number);
}

}  // namespace gpukit
