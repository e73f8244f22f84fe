#include "guest/vmm/vmm.h"

#include <fcntl.h>
#include <syslog.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "guest/vmm/firecracker.h"
#include "guest/vmm/launcher.h"
#include "guest/vmm/qemu.h"
#include "platform/console.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::vmm {
namespace {

void LeaveTerminal() {
  const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nothing.get(), stream);
  SetLogWriter([](std::string_view line) {
    syslog(LOG_DAEMON | LOG_WARNING, "%.*s", static_cast<int>(line.size()), line.data());
  });
}

// Returns once the VM runs or awaits requests, or else with the status of the child's launch.
absl::StatusOr<int> LaunchInBackground(const std::string& broker, std::shared_ptr<Boot> boot) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return absl::UnknownError("pipe: " + ErrorText(errno));
  const Descriptor news(ends[0]);
  Descriptor teller(ends[1]);
  const pid_t child = fork();
  if (child < 0) return absl::UnknownError("fork: " + ErrorText(errno));
  if (child > 0) {
    teller = Descriptor(-1);
    char ready = 0;
    return read(news.get(), &ready, 1) == 1 ? 0 : AwaitExit(child);
  }
  const bool daemonizes = boot->daemonizes;
  if (daemonizes) setsid();
  return Launch(broker, std::move(boot), [&] {
    if (daemonizes) LeaveTerminal();
    std::ignore = write(teller.get(), "", 1);
  });
}

}  // namespace

absl::StatusOr<int> Run(const Options& options) {
  if (const absl::StatusOr<sockaddr_un> address = UnixAddress(options.broker); !address.ok()) {
    return absl::InvalidArgumentError(absl::StrCat("--broker: ", address.status().message()));
  }
  const bool firecracker = RunsFirecracker(options.command);
  const uint64_t least = firecracker || options.pmem ? 2 : 1;
  if (options.window_bytes < least * kMiB || !std::has_single_bit(options.window_bytes)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--window must be a power of two, and at least ", least, "MiB"));
  }
  absl::StatusOr<std::unique_ptr<Boot>> boot =
      firecracker ? PrepareFirecracker(options) : PrepareQemu(options);
  if (!boot.ok()) return boot.status();
  if ((*boot)->returns) return LaunchInBackground(options.broker, *std::move(boot));
  return Launch(options.broker, *std::move(boot), [] {});
}

}  // namespace gpukit::vmm
