#include "guest/sandbox/handovers.h"

#include <linux/kcmp.h>
#include <sys/syscall.h>

#include <algorithm>
#include <utility>

#include "guest/sandbox/processes.h"

namespace gpukit::sandbox {
namespace {

bool IsSameFile(pid_t self, const Descriptor& ours, pid_t process, int fd) {
  return syscall(SYS_kcmp, self, process, KCMP_FILE, ours.get(), fd) == 0;
}

}  // namespace

bool Handovers::Add(const Trap& trap, int fd, std::shared_ptr<const OpenFile> file, Descriptor real,
                    bool lasting) {
  struct stat status = {};
  fstat(real.get(), &status);
  const auto process = static_cast<pid_t>(trap.ProcessIds().outer);
  const MutexLock lock(mutex_);  // Another thread's call on `fd` must find one or the other.
  if (!trap.Replace(fd, real)) return false;
  handed_.push_back(
      {std::move(file), std::move(real), status.st_dev, status.st_ino, lasting, process, fd});
  return true;
}

std::shared_ptr<const OpenFile> Handovers::Find(const Trap& trap, int fd,
                                                const struct stat& status) const {
  const MutexLock lock(mutex_);
  const auto found = std::ranges::find_if(handed_, [&](const Handed& handed) {
    return handed.disk == status.st_dev && handed.inode == status.st_ino &&
           IsSameFile(self_, handed.real, trap.thread(), fd);
  });
  return found == handed_.end() ? nullptr : found->file;
}

bool Handovers::StillOpen(Handed& handed) const {
  if (IsSameFile(self_, handed.real, handed.process, handed.fd)) return true;
  if (!handed.lasting) return false;
  return processes_.AnyDescriptor([&](pid_t process, int fd) {
    if (!IsSameFile(self_, handed.real, process, fd)) return false;
    handed.process = process;
    handed.fd = fd;
    return true;
  });
}

bool Handovers::Sweep(size_t latest) {
  std::vector<std::shared_ptr<const OpenFile>> closed;  // They end after the lock.
  const MutexLock lock(mutex_);
  for (size_t i = handed_.size(); i-- > 0 && latest-- > 0;) {
    if (StillOpen(handed_[i])) continue;
    closed.push_back(std::move(handed_[i].file));
    handed_.erase(handed_.begin() + static_cast<ptrdiff_t>(i));
  }
  return !handed_.empty();
}

}  // namespace gpukit::sandbox
