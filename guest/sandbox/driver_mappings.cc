#include "guest/sandbox/driver_mappings.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "guest/sandbox/nodes.h"
#include "guest/sandbox/processes.h"

namespace gpukit::sandbox {
namespace {

// As /proc/PID/maps has it.
std::string Identity(const struct stat& file) {
  return absl::StrFormat("%02x:%02x %d", major(file.st_dev), minor(file.st_dev), file.st_ino);
}

}  // namespace

void DriverMappings::Note(const Descriptor& file) {
  struct stat status = {};
  if (fstat(file.get(), &status) != 0) return;
  const MutexLock lock(mutex_);
  files_.insert(Identity(status));
}

bool DriverMappings::IsDrivers(const Descriptor& file) const {
  struct stat status = {};
  if (fstat(file.get(), &status) != 0) return true;
  const MutexLock lock(mutex_);
  return (S_ISCHR(status.st_mode) && major(status.st_rdev) == kNvidiaMajor) ||
         files_.contains(Identity(status));
}

DriverMappings::Areas DriverMappings::Of(const Directory& process) const {
  const std::string maps = process.Read("maps", size_t{256} << 20).text;
  Areas areas;
  const MutexLock lock(mutex_);
  for (const std::string_view line : absl::StrSplit(maps, '\n')) {
    const std::vector<std::string_view> words = absl::StrSplit(line, absl::MaxSplits(' ', 5));
    if (words.size() < 5) continue;
    const std::string file = absl::StrCat(words[3], " ", words[4]);
    if (files_.contains(file)) areas.insert(absl::StrCat(words[0], " ", file));
  }
  // A descriptor keeps the driver's client alive too, and so its channels running.
  const Directory descriptors = process.Open("fd");
  for (const Directory::Entry& entry : descriptors.List()) {
    struct stat file = {};
    if (fstatat(descriptors.fd(), entry.name.c_str(), &file, 0) == 0 &&
        files_.contains(Identity(file))) {
      areas.insert(absl::StrCat(entry.name, " ", Identity(file)));
    }
  }
  return areas;
}

DriverMappings::Areas DriverMappings::All() const {
  Areas all;
  for (const pid_t pid : processes_.All()) all.merge(Of(Directory(absl::StrCat("/proc/", pid))));
  return all;
}

int DriverMappings::KillHolders(const Areas& areas) const {
  const auto is_one = [&](const std::string& area) { return areas.contains(area); };
  int killed = 0;
  for (const pid_t pid : processes_.All()) {
    const Directory process(absl::StrCat("/proc/", pid));
    if (std::ranges::any_of(Of(process), is_one) &&
        syscall(__NR_pidfd_send_signal, process.fd(), SIGKILL, nullptr, 0) == 0) {
      ++killed;
    }
  }
  return killed;
}

}  // namespace gpukit::sandbox
