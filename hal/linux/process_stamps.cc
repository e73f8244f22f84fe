#include "hal/linux/process_stamps.h"

#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <ctime>

#include "absl/strings/str_cat.h"
#include "hal/linux/folder_stamp.h"

namespace gpukit {
namespace {

// In nanoseconds, of all its threads. Any user may ask.
std::optional<uint64_t> CpuTime(int64_t pid) {
  clockid_t clock = 0;
  timespec time = {};
  if (clock_getcpuclockid(static_cast<pid_t>(pid), &clock) != 0 ||
      clock_gettime(clock, &time) != 0) {
    return std::nullopt;
  }
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

}  // namespace

ProcessStamps::ProcessStamps(const Directory& proc) : proc_(proc) {
  struct statfs system = {};
  if (fstatfs(proc.fd(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC) {
    kind_ = proc.ReadLink("self") == absl::StrCat(getpid()) ? Kind::kOwn : Kind::kOtherNamespace;
  }
}

std::optional<uint64_t> ProcessStamps::Of(int64_t pid) const {
  // The folders of procfs do not show their changes, but a process has to run to open a file.
  if (kind_ == Kind::kOwn) return CpuTime(pid);
  if (kind_ == Kind::kCopy) return FolderStamp(proc_.fd(), absl::StrCat(pid, "/fd"));
  return std::nullopt;
}

}  // namespace gpukit
