#include "guest/sandbox/processes.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <set>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "guest/sandbox/proc_text.h"
#include "platform/file.h"

namespace gpukit::sandbox {
namespace {

constexpr size_t kMostListBytes = size_t{64} << 20;

}  // namespace

void Processes::Add(pid_t root) {
  constexpr size_t kFew = 16;
  const MutexLock lock(mutex_);
  roots_.insert_or_assign(root, Directory(absl::StrCat("/proc/", root)));
  if (roots_.size() < kFew + 2 * left_by_sweep_) return;
  std::erase_if(roots_, [](const auto& entry) { return !entry.second.Has("task"); });
  left_by_sweep_ = roots_.size();
}

void Processes::KillRoots() const {
  const MutexLock lock(mutex_);
  for (const auto& [pid, folder] : roots_) {
    syscall(__NR_pidfd_send_signal, folder.fd(), SIGKILL, nullptr, 0);
  }
}

std::vector<pid_t> Processes::All() const {
  std::vector<pid_t> found;
  MutexLock lock(mutex_);
  for (const auto& [pid, folder] : roots_) {
    if (folder.Has("task")) found.push_back(pid);
  }
  lock.unlock();
  const std::set<pid_t> roots(found.begin(), found.end());
  for (size_t i = 0; i < found.size(); ++i) {
    const Directory threads(absl::StrCat("/proc/", found[i], "/task"));
    for (const Directory::Entry& thread : threads.List()) {
      const FileText children = threads.Read(thread.name + "/children", kMostListBytes);
      for (const pid_t child : PidsInChildren(children.text)) {
        if (!roots.contains(child)) found.push_back(child);
      }
    }
  }
  return found;
}

bool Processes::AnyDescriptor(const std::function<bool(pid_t process, int fd)>& holds) const {
  for (const pid_t process : All()) {
    for (const Directory::Entry& entry : Directory(absl::StrCat("/proc/", process, "/fd")).List()) {
      if (int fd = 0; absl::SimpleAtoi(entry.name, &fd) && holds(process, fd)) return true;
    }
  }
  return false;
}

}  // namespace gpukit::sandbox
