#include "guest/vmm/vmm.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "broker/wire/protocol.h"
#include "guest/vmm/setting.h"
#include "platform/file.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::vmm {
namespace {

constexpr uint64_t kMiB = 1 << 20;

// Neither of QEMU's PC machines puts less below the PCI hole, so this fixes where RAM lies.
constexpr uint64_t kLowRam = 2048 * kMiB;

template <typename T>
std::string_view BytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

// One that QEMU inherits. It costs nothing until it is touched.
Descriptor MemoryFile(const char* name, uint64_t size, std::string_view start) {
  Descriptor file(static_cast<int>(syscall(SYS_memfd_create, name, 0)));
  if (file.error() == 0 && (ftruncate(file.get(), static_cast<off_t>(size)) != 0 ||
                            pwrite(file.get(), start.data(), start.size(), 0) < 0)) {
    return Descriptor(-1);
  }
  return file;
}

std::string PathOf(const Descriptor& file) { return absl::StrCat("/proc/self/fd/", file.get()); }

std::string Backend(std::string_view id, const Descriptor& file, uint64_t size) {
  return absl::StrCat("memory-backend-file,share=on,id=", id, ",mem-path=", PathOf(file),
                      ",size=", size);
}

absl::Status Check(const Options& options) {
  if (options.ram_bytes == 0 || options.ram_bytes % kMiB != 0) {
    return absl::InvalidArgumentError("--ram must be a whole number of MiB");
  }
  if (options.window_bytes < kMiB || !std::has_single_bit(options.window_bytes)) {
    return absl::InvalidArgumentError("--window must be a power of two, and at least 1MiB");
  }
  const std::string& program = options.command.front();
  if (program.substr(program.rfind('/') + 1).starts_with("firecracker")) {
    return absl::InvalidArgumentError(
        "Firecracker cannot take a device's pages: it has no window device, and is linked "
        "statically. Started without 'gpukit vmm', its guests have the control calls");
  }
  for (const std::string& word : options.command) {
    if (word == "-m" || word == "--m" || word.find("memory-backend=") != std::string::npos) {
      return absl::InvalidArgumentError(
          absl::StrCat("'", word, "': give the guest's memory with --ram"));
    }
    if (word == "-daemonize" || word == "--daemonize") {
      return absl::InvalidArgumentError(
          "with -daemonize, QEMU would lose the thread that serves the window");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Exec(const Options& options) {
  if (absl::Status status = Check(options); !status.ok()) return status;
  const absl::StatusOr<sockaddr_un> broker = UnixAddress(options.broker);
  if (!broker.ok())
    return absl::InvalidArgumentError(absl::StrCat("--broker: ", broker.status().message()));

  gpukit_window first_page = {GPUKIT_WINDOW_MAGIC};
  if (syscall(SYS_getrandom, &first_page.token, sizeof(first_page.token), 0) !=
      sizeof(first_page.token)) {
    return absl::UnknownError("cannot get random bytes: " + ErrorText(errno));
  }
  const Descriptor ram = MemoryFile("gpukit-ram", options.ram_bytes, "");
  const Descriptor window = MemoryFile(kWindowName, options.window_bytes, BytesOf(first_page));
  const Descriptor helper = MemoryFile("gpukit-vmm", 0, HelperLibrary());
  const Setting setting = {
      *broker,
      {first_page.token, options.window_bytes, std::min(options.ram_bytes, kLowRam)},
      ram.get(),
      getpid()};
  const Descriptor told = MemoryFile("gpukit-setting", 0, BytesOf(setting));
  for (const Descriptor* file : {&ram, &window, &helper, &told}) {
    if (file->error() != 0)
      return absl::UnknownError("cannot make the guest's memory: " + ErrorText(file->error()));
  }
  const char* const others = std::getenv("LD_PRELOAD");
  setenv("LD_PRELOAD", absl::StrCat(others == nullptr ? "" : others, " ", PathOf(helper)).c_str(),
         1);
  setenv(kSettingVariable, absl::StrCat(told.get()).c_str(), 1);

  std::vector<std::string> words = options.command;
  words.insert(words.end(), {"-m", absl::StrCat(options.ram_bytes / kMiB, "M"), "-object",
                             Backend("gpukit-ram", ram, options.ram_bytes), "-machine",
                             absl::StrCat("memory-backend=gpukit-ram,max-ram-below-4g=", kLowRam),
                             "-object", Backend(kWindowName, window, options.window_bytes),
                             "-device", absl::StrCat("ivshmem-plain,memdev=", kWindowName)});
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  execvp(argv.front(), argv.data());
  const int error = errno;
  return absl::NotFoundError(absl::StrCat("cannot run '", words.front(), "': ", ErrorText(error)));
}

}  // namespace gpukit::vmm
