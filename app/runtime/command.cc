#include "app/runtime/command.h"

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "app/broker/options.h"
#include "app/cli/parser.h"
#include "guest/container/runtime.h"

namespace gpukit {
namespace {

absl::StatusOr<std::unique_ptr<broker::Device>> Connect(const std::vector<std::string>& flags,
                                                        const std::string& program) {
  GuestOptions options;
  Command command = {.name = "gpukit run", .run = [] { return absl::OkStatus(); }};
  AddGuestFlags(options, command.flags);
  if (absl::Status status = ParseAndRun(command, flags); !status.ok()) return status;
  if (options.wish.memory_bytes.value_or(UINT64_MAX) < 1 << 20) {
    return absl::InvalidArgumentError(
        "--memory is under 1MiB; a bare number is bytes, so write 8GiB");
  }
  options.wish.program = program;
  return ConnectGuest(options);
}

}  // namespace

void AddRuntimeCommand(std::vector<Command>& commands) {
  const auto words = std::make_shared<std::vector<std::string>>();
  commands.push_back(
      {.name = "runtime",
       .summary = "Wrap runc or crun, so that a container gets a tenant's GPU",
       .description =
           "Give podman, Docker or containerd a link to gpukit that is named gpukit-runc or "
           "gpukit-crun "
           "as its runtime. A container's variables GPUKIT_MEMORY, GPUKIT_GPU, GPUKIT_SHARE and "
           "GPUKIT_COMPUTE_LIMIT act as those flags of `run` do. Among the runtime's global flags, "
           "it "
           "takes --broker, --pinned-memory, --sim and --sim-driver as `run` does, --cdi FILE for "
           "NVIDIA's list of libraries, and --pods DIR for the sockets of Kubernetes' pods.",
       .flags = {{"command", "RUNTIME", "The real runtime and its arguments", words.get()}},
       .examples =
           {{"podman --runtime /usr/bin/gpukit-runc run -e GPUKIT_MEMORY=8GiB IMAGE nvidia-smi",
             "With a quota, on this machine's GPUs"}},
       .run = [words] {
         return container::Wrap(words->front(), {words->begin() + 1, words->end()}, Connect);
       }});
}

}  // namespace gpukit
