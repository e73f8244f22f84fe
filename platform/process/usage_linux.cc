#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <ctime>

#include "absl/strings/str_cat.h"
#include "platform/file.h"
#include "platform/process/usage.h"
#include "platform/process/usage_text.h"

namespace gpukit {
namespace {

// The same on every architecture that gpukit is built for; older headers lack it.
constexpr int kPidfdSendSignal = 424;

// In the order of Signal.
constexpr int kSignalNumbers[] = {SIGTERM, SIGKILL, SIGINT, SIGSTOP, SIGCONT};

// All that is needed stands at the start of each file.
std::string Start(const Directory& folder, const std::string& name) {
  return folder.Read(name, 2048).text;
}

std::optional<ProcessUsage> UsageOf(const Directory& process) {
  return ParseProcessUsage(Start(process, "stat"), static_cast<double>(sysconf(_SC_CLK_TCK)),
                           static_cast<uint32_t>(sysconf(_SC_PAGESIZE)));
}

}  // namespace

std::optional<ProcessUsage> ReadProcessUsage(const std::string& root, int64_t pid) {
  return UsageOf(Directory(absl::StrCat(root, "/proc/", pid)));
}

std::optional<double> ReadUptimeSeconds(const std::string& root) {
  return ParseUptimeSeconds(Start(Directory(root + "/proc"), "uptime"));
}

std::optional<CpuTicks> ReadCpuTicks(const std::string& root) {
  return ParseCpuTicks(Start(Directory(root + "/proc"), "stat"));
}

std::optional<HostMemory> ReadHostMemory(const std::string& root) {
  return ParseHostMemory(Start(Directory(root + "/proc"), "meminfo"));
}

std::optional<double> ReadOwnCpuSeconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

absl::Status SendSignal(const std::string& root, const ProcessIdentity& process, Signal signal) {
  // An open folder of /proc stays with its process, so the one that is checked gets the signal.
  const Directory folder(absl::StrCat(root, "/proc/", process.pid));
  const std::optional<ProcessUsage> now = UsageOf(folder);
  if (!now || now->identity != process) return absl::NotFoundError("it has ended");
  const int number = kSignalNumbers[static_cast<size_t>(signal)];
  if (syscall(kPidfdSendSignal, folder.fd(), number, nullptr, 0) == 0) return absl::OkStatus();
  switch (const int error = errno) {
    case ESRCH:
      return absl::NotFoundError("it has ended");
    case EBADF:
      return absl::FailedPreconditionError("this /proc is a copy");
    case EINVAL:
      return absl::FailedPreconditionError("it is outside this pid namespace");
    case ENOSYS:
      return absl::UnimplementedError("that needs Linux 5.1");
    default:
      return absl::PermissionDeniedError(ErrorText(error));
  }
}

}  // namespace gpukit
