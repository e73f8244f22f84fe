#include "app/run/launch.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <utility>

#include "app/cli/exit_status.h"

namespace gpukit {

void AddLaunchFlags(LaunchOptions& options, std::vector<Flag>& flags) {
  sandbox::Options& sandbox = options.sandbox;
  flags.insert(
      flags.end(),
      {{"--bind", "DIR", "Let the program write in this folder; repeatable", &sandbox.binds},
       {"--ro-bind", "DIR", "Let it read this folder or file; repeatable",
        &sandbox.read_only_binds},
       {.name = "--env",
        .value_name = "NAME[=VALUE]",
        .help = "Pass on or set this variable; repeatable",
        .target = &sandbox.variables,
        .keeps_commas = true},
       {"--trusted", "", "Let it read all that you can, and give it all your variables",
        &sandbox.trusted},
       {"--tmp-size", "SIZE",
        "Room in its home, /tmp and /dev/shm together (default: a quarter of the machine's memory, "
        "up to 16GiB)",
        &sandbox.scratch_bytes},
       {"--network", "MODE", "host, or none (the default)", &options.network, {"host", "none"}},
       {"--publish", "PORT",
        "Forward this TCP port of 127.0.0.1 to it; also [ADDRESS:]HOST_PORT:PORT; repeatable",
        &sandbox.published},
       {"program", "PROGRAM", "The program and its arguments", &sandbox.command}});
}

std::string ProgramName(const LaunchOptions& options) {
  const std::string& path = options.sandbox.command.front();
  return path.substr(path.rfind('/') + 1);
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
  prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);  // A core dump of the launcher is of no use.
  signal(number, SIG_DFL);
  raise(number);
  return ExitWith(128 + number);
}

}  // namespace gpukit
