#include "app/run/command.h"

#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "app/broker/options.h"
#include "app/run/launch.h"

namespace gpukit {
namespace {

struct RunOptions {
  GuestOptions guest;
  LaunchOptions launch;
};

absl::Status Run(const RunOptions& options) {
  GuestOptions guest = options.guest;
  guest.wish.program = ProgramName(options.launch);
  auto device = ConnectGuest(guest);
  if (!device.ok()) return device.status();
  const absl::StatusOr<int> ended = Launch(options.launch, *std::move(device));
  return ended.ok() ? EndLike(*ended) : ended.status();
}

}  // namespace

void AddRunCommand(std::vector<Command>& commands) {
  const auto options = std::make_shared<RunOptions>();
  Command command = {
      .name = "run",
      .summary = "Run a program in a sandbox, as a tenant of an NVIDIA GPU",
      .description =
          "The program sees the system's folders, its own installation and the working folder, all "
          "read-only, an empty home and /tmp, and few of your variables. The flags widen that. Its "
          "exit status is passed on. Without --broker, it gets a broker of its own.",
      .examples = {{"gpukit run --memory 8GiB -- nvidia-smi",
                    "With a quota, on this machine's GPU"},
                   {"gpukit run --sim -- ls -l /dev", "With the simulated driver"},
                   {"gpukit run --broker /run/gpukit/a.sock --bind . -- ./job",
                    "As a tenant of a running broker, writing to this folder"}},
      .run = [options] { return Run(*options); }};
  AddGuestFlags(options->guest, command.flags);
  AddLaunchFlags(options->launch, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
