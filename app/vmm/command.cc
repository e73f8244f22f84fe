#include "app/vmm/command.h"

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "app/cli/exit_status.h"
#include "guest/vmm/vmm.h"

namespace gpukit {
namespace {

struct VmmOptions {
  vmm::Options vmm;
  std::optional<uint64_t> window;
};

absl::Status Run(VmmOptions options) {
  if (options.vmm.broker.empty()) {
    return absl::InvalidArgumentError("--broker must name the socket of the VM's tenant");
  }
  options.vmm.window_bytes = options.window.value_or(uint64_t{16} << 30);
  const absl::StatusOr<int> status = vmm::Run(options.vmm);
  return status.ok() && *status != 0 ? ExitWith(*status) : status.status();
}

}  // namespace

void AddVmmCommand(std::vector<Command>& commands) {
  const auto options = std::make_shared<VmmOptions>();
  commands.push_back(
      {.name = "vmm",
       .summary = "Run Firecracker or QEMU so that its guest can use CUDA",
       .description =
           "Runs an unpatched Firecracker 1.14 or later, its jailer, or QEMU. It gives the guest a "
           "window for the GPU's pages, and shares the guest's RAM with the broker. The guest's "
           "calls go over vsock, which the VM must have. The exit status is the VMM's.",
       .flags = {{"--broker", "SOCKET", "The socket of the VM's tenant", &options->vmm.broker},
                 {"--window", "SIZE",
                  "The most that the guest can map; a power of two (default 16GiB)",
                  &options->window},
                 {"--ram", "SIZE", "For QEMU: the guest's memory, in place of -m (default 1GiB)",
                  &options->vmm.ram_bytes},
                 {"--pmem", "",
                  "For QEMU: make the window a virtio-pmem device, as in Firecracker, not ivshmem",
                  &options->vmm.pmem},
                 {"program", "PROGRAM", "The VMM and its arguments", &options->vmm.command}},
       .examples =
           {{"gpukit vmm --broker /run/gpukit/a.sock -- firecracker --config-file vm.json",
             "A microVM of a running broker's tenant"},
            {"gpukit vmm --broker /run/gpukit/a.sock --ram 8GiB -- qemu-system-x86_64 -machine q35",
             "The same with QEMU"}},
       .run = [options] { return Run(*options); }});
}

}  // namespace gpukit
