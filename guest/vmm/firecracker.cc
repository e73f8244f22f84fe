#include "guest/vmm/firecracker.h"

#include <cpuid.h>
#include <fcntl.h>
#include <linux/memfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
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
#include "guest/vmm/firecracker_config.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::vmm {
namespace {

// Firecracker's RAM has 3 GiB below the first hole, and its pmem devices lie from 512 GiB to 1 TiB.
constexpr uint64_t kLowRam = 3 * kGiB;
constexpr uint64_t kLargestWindow = 256 * kGiB;
constexpr uint32_t kAddressBits = 40;

constexpr size_t kMostConfigBytes = 16 * kMiB;

constexpr std::string_view kTooOld =
    "Firecracker did not take the window, for which it must be 1.14 or later";

absl::Status Refusal(std::string_view why) { return absl::FailedPreconditionError(why); }

// Reads a struct of the VMM's. It is zeros where that has no memory.
template <typename T>
T Load(const SystemCall& call, const void* address) {
  T value = {};
  call.Read(reinterpret_cast<uintptr_t>(address), sizeof(T))
      .copy(reinterpret_cast<char*>(&value), sizeof(T));
  return value;
}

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
  return call.CopyDescriptor(file);
}

class FirecrackerBoot final : public Boot {
 public:
  explicit FirecrackerBoot(std::optional<std::string> config) : config_(std::move(config)) {}

  bool awaits_requests() const override { return answered_; }

 private:
  struct Region {
    uint64_t address, length;
  };

  absl::Status Inspect(SystemCall& call) override {
    const SystemCall::Arguments arguments = call.arguments();
    if (absl::Status answer = TakeAnswer(); !answer.ok()) return answer;
    if (call.number() == SYS_recvmsg && !config_) return OnRequest(call);
    if (!call.on_main_thread()) return absl::OkStatus();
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
        return ++listeners_ == 1 && !config_ ? OnApiSocket(call) : absl::OkStatus();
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
                   : ReadAll(call.CopyDescriptor(opened));
    if (text.ok()) text = WithWindow(*text);
    if (!text.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(path, ": ", text.status().message()));
    }
    call.Inject(SYS_close, {static_cast<uint64_t>(opened)});
    return Fill(OpenMemoryFile(call, path_address + path.size()), text->size(), *text);
  }

  // This request waits at the socket before Firecracker accepts any of its user's.
  absl::Status OnApiSocket(SystemCall& call) {
    const int64_t result = call.Perform();
    call.Return(result);
    sockaddr_un address = {};
    socklen_t size = sizeof(address);
    if (result != 0 || getsockname(call.CopyDescriptor(call.arguments()[0]).get(),
                                   reinterpret_cast<sockaddr*>(&address), &size) != 0) {
      return absl::OkStatus();
    }
    const std::string path =
        absl::StrCat("/proc/", call.thread(), address.sun_path[0] == '/' ? "/root" : "/cwd/",
                     std::string_view(address.sun_path));
    const Descriptor file(open(path.c_str(), O_PATH | O_CLOEXEC));  // The path may be too long.
    absl::StatusOr<Descriptor> api =
        ConnectUnix(absl::StrCat("/proc/self/fd/", file.get()), std::nullopt);
    if (!api.ok()) {
      return Refusal(absl::StrCat("cannot reach Firecracker's API: ", api.status().message()));
    }
    api_ = *std::move(api);
    const std::string request = WindowRequest();
    SendAll(api_.get(), {reinterpret_cast<const uint8_t*>(request.data()), request.size()});
    return absl::OkStatus();
  }

  absl::Status TakeAnswer() {
    std::array<char, 1024> bytes;
    const ssize_t size =
        api_.get() < 0 ? 0 : recv(api_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (size <= 0) return absl::OkStatus();
    api_ = Descriptor(-1);
    const std::string_view answer(bytes.data(), size);
    answered_ = answer.starts_with("HTTP/1.1 2");
    return answered_ ? absl::OkStatus()
                     : Refusal(absl::StrCat(kTooOld, ": ", answer.substr(answer.rfind('\n') + 1)));
  }

  // Firecracker would refuse it too, but blame the device that its user has never heard of.
  static absl::Status OnRequest(SystemCall& call) {
    constexpr std::string_view kLoad = "PUT /snapshot/load";
    if (call.on_main_thread()) return absl::OkStatus();
    const int64_t size = call.Perform();
    const auto message = Load<msghdr>(call, reinterpret_cast<void*>(call.arguments()[1]));
    const auto start = reinterpret_cast<uintptr_t>(Load<iovec>(call, message.msg_iov).iov_base);
    if (size >= std::ssize(kLoad) && call.Read(start, kLoad.size()) == kLoad) {
      return Refusal("a VM with a GPU cannot start from a snapshot, which holds no GPU state");
    }
    call.Return(size);
    return absl::OkStatus();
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
    Descriptor file = call.CopyDescriptor(descriptor);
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
    api_ = Descriptor(-1);
    done_ = true;
    return absl::OkStatus();
  }

  const std::optional<std::string> config_;
  Descriptor api_{-1};
  Descriptor own_ram_{-1};
  bool answered_ = false;
  int listeners_ = 0;  // The API's socket, then the vsock device's.
  std::vector<Region> ram_;
};

// A release's programs are called firecracker-v1.14.0-x86_64 and so on.
bool Names(std::string_view word, std::string_view program) {
  return word.substr(word.rfind('/') + 1).starts_with(program);
}

// Null for QEMU, whose arguments may name anything.
const std::string* ProgramIn(const std::vector<std::string>& command) {
  const auto found = std::ranges::find_if(command, [](const std::string& word) {
    return Names(word, "firecracker") || Names(word, "jailer") || Names(word, "qemu");
  });
  return found == command.end() || Names(*found, "qemu") ? nullptr : &*found;
}

}  // namespace

bool RunsFirecracker(const std::vector<std::string>& command) {
  return ProgramIn(command) != nullptr;
}

absl::StatusOr<std::unique_ptr<Boot>> PrepareFirecracker(const Options& options) {
  const std::vector<std::string>& command = options.command;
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
  const bool jailed = Names(*ProgramIn(command), "jailer");
  if (jailed && geteuid() != 0) return Refusal("the jailer needs root, so gpukit vmm does too");

  const auto has = [&](std::string_view flag) { return std::ranges::count(command, flag) > 0; };
  const auto flag = std::find(command.begin(), command.end() - 1, "--config-file");
  std::unique_ptr<Boot> boot = std::make_unique<FirecrackerBoot>(
      flag == command.end() - 1 ? std::nullopt : std::optional(flag[1]));
  boot->command = command;
  boot->forks = true;
  boot->daemonizes = jailed && has("--daemonize");
  boot->returns = boot->daemonizes || (jailed && has("--new-pid-ns"));
  boot->memory.attach.window_bytes = options.window_bytes;
  return boot;
}

}  // namespace gpukit::vmm
