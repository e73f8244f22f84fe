#include "app/vmm/command.h"

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "guest/vmm/vmm.h"

namespace gpukit {
namespace {

constexpr uint64_t kGiB = uint64_t{1} << 30;

struct VmmOptions {
  vmm::Options vmm;
  std::optional<uint64_t> ram;
  std::optional<uint64_t> window;
};

absl::Status Run(VmmOptions options) {
  if (options.vmm.broker.empty()) {
    return absl::InvalidArgumentError("--broker must name the socket of the VM's tenant");
  }
  options.vmm.ram_bytes = options.ram.value_or(kGiB);
  options.vmm.window_bytes = options.window.value_or(16 * kGiB);
  return vmm::Exec(options.vmm);
}

}  // namespace

void AddVmmCommand(std::vector<Command>& commands) {
  const auto options = std::make_shared<VmmOptions>();
  commands.push_back(
      {.name = "vmm",
       .summary = "Start QEMU so that its guest can map GPU memory",
       .description =
           "Gives the guest its RAM and a window for the GPU's pages, then becomes QEMU. The "
           "guest's calls still go over vsock, which the command line must set up.",
       .flags = {{"--broker", "SOCKET", "The socket of the VM's tenant", &options->vmm.broker},
                 {"--ram", "SIZE", "The guest's memory, in place of QEMU's -m (default 1GiB)",
                  &options->ram},
                 {"--window", "SIZE",
                  "The most that the guest can map; a power of two (default 16GiB)",
                  &options->window},
                 {"program", "PROGRAM", "QEMU and its arguments", &options->vmm.command}},
       .examples =
           {{"gpukit vmm --broker /run/gpukit/a.sock --ram 8GiB -- qemu-system-x86_64 -machine q35",
             "A VM of a running broker's tenant"}},
       .run = [options] { return Run(*options); }});
}

}  // namespace gpukit
