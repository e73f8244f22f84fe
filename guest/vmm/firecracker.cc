#include "guest/vmm/firecracker.h"

#include <cpuid.h>
#include <linux/memfd.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "guest/vmm/firecracker_api.h"
#include "guest/vmm/firecracker_config.h"

namespace gpukit::vmm {
namespace {

// Firecracker's RAM has 3 GiB below the first hole, and its pmem devices lie from 512 GiB to 1 TiB.
constexpr uint64_t kLowRam = 3 * kGiB;
constexpr uint64_t kLargestWindow = 256 * kGiB;
constexpr uint32_t kAddressBits = 40;

constexpr size_t kMostConfigBytes = 16 * kMiB;

absl::Status Refusal(std::string_view why) { return absl::FailedPreconditionError(why); }

absl::StatusOr<std::string> ReadAll(const Descriptor& file) {
  std::string text;
  std::array<char, 4096> piece;
  while (text.size() <= kMostConfigBytes) {
    const ssize_t size = read(file.get(), piece.data(), piece.size());
    if (size < 0) return absl::InvalidArgumentError(ErrorText(errno));
    if (size == 0) return text;
    text.append(piece.data(), size);
  }
  return absl::InvalidArgumentError("it is larger than 16 MiB");
}

// Ends an open with a new memory file, and returns that.
Descriptor OpenMemoryFile(SystemCall& call, uint64_t name) {
  const int64_t file = call.Inject(SYS_memfd_create, {name, MFD_CLOEXEC});
  call.Return(file);
  return CopyDescriptor(call.thread(), file);
}

class FirecrackerBoot final : public Boot {
 public:
  bool awaits_requests() const override { return api_.has_value(); }

 private:
  struct Region {
    uint64_t address, length;
  };

  // The jailer runs whatever it is given.
  absl::Status Recognize(pid_t process, Program program,
                         const std::vector<std::string>& words) override {
    if (program == Program::kJailer) {
      jailed_ = true;
    } else if (program == Program::kFirecracker || jailed_) {
      process_ = process;
      const auto flag = std::find(words.begin(), words.end() - 1, "--config-file");
      if (flag != words.end() - 1) config_ = flag[1];
    }
    return absl::OkStatus();
  }

  absl::Status Inspect(SystemCall& call) override {
    const SystemCall::Arguments arguments = call.arguments();
    if (absl::Status answer = api_ ? api_->TakeAnswer() : absl::OkStatus(); !answer.ok())
      return answer;
    if (call.thread() != process_) {
      const bool is_api =
          api_ && call.number() == SYS_recvmsg &&
          Directory(absl::StrCat("/proc/", process_, "/task")).Has(absl::StrCat(call.thread()));
      return is_api ? api_->OnReceive(call) : absl::OkStatus();
    }
    // The vCPUs' threads start, or the filter is installed, once the VM has all its devices.
    if (call.number() == SYS_clone || call.number() == SYS_clone3 || InstallsFilter(call)) {
      return ram_.empty() ? absl::OkStatus() : Finish();
    }
    switch (call.number()) {
      case SYS_open:
        return OnOpen(call, arguments[0]);
      case SYS_openat:
        return OnOpen(call, arguments[1]);
      case SYS_listen:
        if (++listeners_ == 1 && !config_) {
          api_.emplace(call);
          call.Return(call.Perform());
        }
        return absl::OkStatus();
      case SYS_munmap:
        OnUnmap(arguments[0], arguments[1]);
        return absl::OkStatus();
      case SYS_mmap:
        return OnMap(call);
      case SYS_mprotect:  // That is how it keeps the guest from memory that is not plugged.
        return std::ranges::any_of(ram_,
                                   [&](Region it) { return arguments[0] - it.address < it.length; })
                   ? Refusal(kNoHotplug)
                   : absl::OkStatus();
      default:
        return absl::OkStatus();
    }
  }

  absl::Status OnOpen(SystemCall& call, uint64_t path_address) {
    std::string path = call.Read(path_address, PATH_MAX);
    path.resize(std::strlen(path.c_str()));
    if (path == kWindowPath) return memory.MakeWindow(OpenMemoryFile(call, path_address));
    if (path != config_) return absl::OkStatus();

    const int64_t opened = call.Perform();
    absl::StatusOr<std::string> text =
        opened < 0 ? absl::InvalidArgumentError(ErrorText(static_cast<int>(-opened)))
                   : ReadAll(CopyDescriptor(call.thread(), opened));
    if (text.ok()) text = WithWindow(*text);
    if (!text.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(path, ": ", text.status().message()));
    }
    call.Inject(SYS_close, {static_cast<uint64_t>(opened)});
    return Fill(OpenMemoryFile(call, path_address + path.size()), text->size(), *text);
  }

  absl::Status OnMap(SystemCall& call) {
    const auto [address, length, protection, flags, descriptor, offset] = call.arguments();
    if ((flags & MAP_NORESERVE) == 0 || (protection & PROT_READ) == 0) return absl::OkStatus();
    if ((flags & MAP_HUGETLB) != 0) {
      return Refusal(
          "huge pages cannot be used, since the guest's RAM is shared with the broker; "
          "remove \"huge_pages\" from the machine's configuration");
    }
    if ((flags & MAP_ANONYMOUS) != 0) return ShareRam(call, length);
    Descriptor file = CopyDescriptor(call.thread(), descriptor);
    if (memory.IsWindow(file)) return NoteWindow(call);
    if (Directory("/proc/self/fd")
            .ReadLink(absl::StrCat(file.get()))
            .starts_with("/memfd:guest_mem")) {
      // With a vhost-user device, Firecracker keeps the RAM in a file of its own.
      memory.ram = std::move(file);
      const int64_t mapped = call.Perform();
      call.Return(mapped);
      if (mapped > 0) ram_.push_back({static_cast<uint64_t>(mapped), length});
    } else if (!ram_.empty() && ram_.back().address == address && placer != nullptr) {
      // That was no RAM, but the padding of a pmem device whose size is no multiple of 2 MiB.
      placer->Map(address, ram_.back().length);
      ram_.pop_back();
      return Fill(own_ram_, RamBytes());
    }
    return absl::OkStatus();
  }

  // After a start that failed, the user may try again.
  void OnUnmap(uint64_t address, uint64_t length) {
    if (memory.window_address - address < length) memory.window_address = 0;
    if (std::erase_if(ram_, [&](Region it) { return it.address - address < length; }) > 0 &&
        ram_.empty()) {
      own_ram_ = Descriptor(-1);
      memory.ram = Descriptor(-1);
    }
  }

  uint64_t RamBytes() const {
    uint64_t bytes = 0;
    for (const Region& region : ram_) bytes += region.length;
    return bytes;
  }

  absl::Status ShareRam(SystemCall& call, uint64_t length) {
    const uint64_t offset = RamBytes();
    if (own_ram_.get() < 0) own_ram_ = MemoryFile("gpukit-ram");
    absl::Status status = Fill(own_ram_, offset + length);
    status.Update(NeedPlacer(call));
    if (!status.ok()) return status;
    const int64_t mapped = call.Perform();
    call.Return(mapped);
    if (mapped < 0) return absl::OkStatus();
    ram_.push_back({static_cast<uint64_t>(mapped), length});
    if (const int error = placer->Map(mapped, length, own_ram_.get(), offset)) {
      return Refusal("cannot share the guest's RAM: " + ErrorText(error));
    }
    return absl::OkStatus();
  }

  absl::Status Finish() {
    if (memory.window_address == 0) return Refusal(kTooOld);
    if (!config_ && listeners_ < 2) return Refusal(absl::StrCat(kNoVsock, "; PUT /vsock first"));
    if (ram_.size() > 1 && ram_[0].length != kLowRam) return Refusal(kNoHotplug);
    if (ram_.size() > 2) return Refusal("a VM with a GPU can have at most 255 GiB of RAM");
    if (memory.ram.get() < 0) memory.ram = std::move(own_ram_);
    memory.attach.low_bytes = ram_[0].length;
    api_.reset();
    done_ = true;
    return absl::OkStatus();
  }

  pid_t process_ = 0;
  bool jailed_ = false;
  std::optional<std::string> config_;
  std::optional<FirecrackerApi> api_;
  Descriptor own_ram_{-1};
  int listeners_ = 0;  // The API's socket, then the vsock device's.
  std::vector<Region> ram_;
};

// Also those within the argument of `sh -c`.
std::vector<std::string> WordsOf(const std::vector<std::string>& command) {
  return absl::StrSplit(absl::StrJoin(command, " "), absl::ByAnyChar(" \t\n;"));
}

}  // namespace

bool RunsFirecracker(const std::vector<std::string>& command) {
  const Program program = ProgramAmong(WordsOf(command));
  return program == Program::kFirecracker || program == Program::kJailer;
}

absl::StatusOr<std::unique_ptr<Boot>> PrepareFirecracker(const Options& options) {
  const std::vector<std::string> words = WordsOf(options.command);
  if (options.ram_bytes) {
    return absl::InvalidArgumentError("--ram is for QEMU; Firecracker has mem_size_mib");
  }
  if (options.window_bytes > kLargestWindow) {
    return absl::InvalidArgumentError("Firecracker has room for a --window of at most 256GiB");
  }
  std::array<uint32_t, 4> sizes = {};
  __get_cpuid(0x80000008, sizes.data(), &sizes[1], &sizes[2], &sizes[3]);
  if (const uint32_t bits = sizes[0] & 0xff; bits < kAddressBits) {
    return Refusal(absl::StrCat("this CPU has ", bits,
                                " physical address bits, and Firecracker "
                                "puts the window at 512 GiB, which needs 40; QEMU needs fewer"));
  }
  const bool jailed = std::ranges::count(words, Program::kJailer, ProgramAt) > 0;
  if (jailed && geteuid() != 0) return Refusal("the jailer needs root, so gpukit vmm does too");

  const auto has = [&](std::string_view flag) { return std::ranges::count(words, flag) > 0; };
  std::unique_ptr<Boot> boot = std::make_unique<FirecrackerBoot>();
  boot->command = options.command;
  boot->daemonizes = jailed && has("--daemonize");
  boot->returns = boot->daemonizes || (jailed && has("--new-pid-ns"));
  boot->memory.attach.window_bytes = options.window_bytes;
  return boot;
}

}  // namespace gpukit::vmm
