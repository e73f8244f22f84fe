#include "guest/vmm/qemu.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace gpukit::vmm {
namespace {

// Neither of QEMU's PC machines puts less below the PCI hole, so this fixes where RAM lies.
constexpr uint64_t kLowRam = 2 * kGiB;

class QemuBoot final : public Boot {
  absl::Status Inspect(SystemCall& call) override {
    const SystemCall::Arguments arguments = call.arguments();
    if (call.number() != SYS_mmap || (arguments[3] & MAP_SHARED) == 0 ||
        !memory.IsWindow(CopyDescriptor(call.thread(), arguments[4]))) {
      return absl::OkStatus();
    }
    const absl::Status status = NoteWindow(call);
    done_ = memory.window_address != 0;
    return status;
  }

  absl::Status Recognize(pid_t /*process*/, Program program,
                         const std::vector<std::string>& words) override {
    if (program == Program::kOther) return absl::OkStatus();
    if (program != Program::kQemu) {
      return absl::InvalidArgumentError(
          absl::StrCat("'", command.front(),
                       "' was taken for QEMU, but starts Firecracker; pass it Firecracker's "
                       "command, or begin its name with 'firecracker' or 'jailer'"));
    }
    if (std::ranges::count(words, command.back()) == 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("'", command.front(), "' must pass its arguments on to QEMU"));
    }
    forks = false;  // A traced qemu-bridge-helper would not become root.
    return absl::OkStatus();
  }
};

std::string Backend(std::string_view id, const Descriptor& file, uint64_t size) {
  return absl::StrCat("memory-backend-file,share=on,id=", id, ",mem-path=/proc/self/fd/",
                      file.get(), ",size=", size);
}

absl::Status Check(const Options& options, uint64_t ram_bytes) {
  if (ram_bytes == 0 || ram_bytes % kMiB != 0) {
    return absl::InvalidArgumentError("--ram must be a whole number of MiB");
  }
  for (const std::string& word : options.command) {
    if (word == "-m" || word == "--m" || word.find("memory-backend=") != std::string::npos) {
      return absl::InvalidArgumentError(
          absl::StrCat("'", word, "': give the guest's memory with --ram"));
    }
    if (word == "-daemonize" || word == "--daemonize") {
      return absl::InvalidArgumentError(
          "-daemonize: run gpukit vmm in the background instead, since it must stay with QEMU");
    }
    if (word == "-incoming" || word == "--incoming" || word == "-loadvm" || word == "--loadvm") {
      return absl::InvalidArgumentError(
          absl::StrCat(word, ": a snapshot or migration cannot carry the GPU's pages"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Boot>> PrepareQemu(const Options& options) {
  const uint64_t ram_bytes = options.ram_bytes.value_or(kGiB);
  if (absl::Status status = Check(options, ram_bytes); !status.ok()) return status;
  std::unique_ptr<Boot> boot = std::make_unique<QemuBoot>();
  GuestMemory& memory = boot->memory;
  memory.attach = {.window_bytes = options.window_bytes, .low_bytes = std::min(ram_bytes, kLowRam)};
  memory.ram = MemoryFile("gpukit-ram", true);
  absl::Status status = Fill(memory.ram, ram_bytes);
  status.Update(memory.MakeWindow(MemoryFile("gpukit-window", true)));
  if (!status.ok()) return status;

  std::string size = absl::StrCat(ram_bytes / kMiB, "M");
  // With room for devices of the user's own.
  if (options.pmem)
    absl::StrAppend(&size, ",maxmem=", (ram_bytes + (2 * options.window_bytes)) / kMiB, "M");
  boot->command = options.command;
  boot->command.insert(
      boot->command.end(),
      {"-m", size, "-object", Backend("gpukit-ram", memory.ram, ram_bytes), "-machine",
       absl::StrCat("memory-backend=gpukit-ram,max-ram-below-4g=", kLowRam), "-object",
       Backend("gpukit-window", memory.window, options.window_bytes), "-device",
       absl::StrCat(options.pmem ? "virtio-pmem-pci" : "ivshmem-plain", ",memdev=gpukit-window")});
  return boot;
}

}  // namespace gpukit::vmm
