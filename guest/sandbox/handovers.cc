#include "guest/sandbox/handovers.h"

#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "guest/sandbox/proc_text.h"
#include "guest/sandbox/processes.h"

namespace gpukit::sandbox {
namespace {

constexpr long kSweepNanos = 500'000'000;
constexpr size_t kMostListBytes = size_t{64} << 20;

bool IsSameFile(const Descriptor& ours, pid_t process, int fd) {
  constexpr int kCompareFiles = 0;  // KCMP_FILE.
  return syscall(SYS_kcmp, getpid(), process, kCompareFiles, ours.get(), fd) == 0;
}

}  // namespace

Handovers::Handovers(broker::Device& device, pid_t init)
    : device_(device),
      init_(init),
      timer_(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK)) {}

bool Handovers::TimerExpired() const {
  uint64_t expirations = 0;
  return read(timer_.get(), &expirations, sizeof(expirations)) > 0;
}

void Handovers::SetTimerLocked() {
  const bool wanted = !handed_.empty() || !mappings_.empty();
  if (std::exchange(timer_set_, wanted) == wanted) return;
  const timespec period = {0, wanted ? kSweepNanos : 0};
  const itimerspec setting = {period, period};
  timerfd_settime(timer_.get(), 0, &setting, nullptr);
}

bool Handovers::Add(const Trap& trap, int fd, std::shared_ptr<const OpenFile> file, Descriptor real,
                    bool lasting) {
  struct stat status = {};
  fstat(real.get(), &status);
  const auto process = static_cast<pid_t>(trap.ProcessIds().outer);
  const std::lock_guard lock(mutex_);  // Another thread's call on `fd` must find one or the other.
  if (!trap.Replace(fd, real)) return false;
  handed_.push_back(
      {std::move(file), std::move(real), status.st_dev, status.st_ino, lasting, process, fd});
  SetTimerLocked();
  return true;
}

void Handovers::AddMapping(const Trap& trap, uint64_t id, uint64_t start, uint64_t length) {
  struct stat status = {};
  stat(trap.ProcPath(absl::StrCat("fd/", trap.int_argument(4))).c_str(), &status);
  const auto process = static_cast<pid_t>(trap.ProcessIds().outer);
  const std::lock_guard lock(mutex_);
  mappings_.push_back({id, start, start + length, status.st_ino, process, trap.thread()});
  SetTimerLocked();
}

std::shared_ptr<const OpenFile> Handovers::Find(const Trap& trap, int fd,
                                                const struct stat& status) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(handed_, [&](const Handed& handed) {
    return handed.disk == status.st_dev && handed.inode == status.st_ino &&
           IsSameFile(handed.real, trap.thread(), fd);
  });
  return found == handed_.end() ? nullptr : found->file;
}

bool Handovers::HasUvm() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(handed_, [](const Handed& handed) {
    return handed.file->node->node.kind == rm::Node::Kind::kUvm;
  });
}

bool Handovers::StillOpen(Handed& handed) const {
  if (IsSameFile(handed.real, handed.process, handed.fd)) return true;
  if (!handed.lasting) return false;
  return AnyDescriptor(init_, [&](pid_t process, int fd) {
    if (!IsSameFile(handed.real, process, fd)) return false;
    handed.process = process;
    handed.fd = fd;
    return true;
  });
}

// Only in the process that made it: UVM disables the copy that a child inherits.
bool Handovers::StillMapped(Mapping& mapping, pid_t thread) {
  if (mapping.maker != 0 && mapping.maker != thread &&
      access(absl::StrCat("/proc/", mapping.maker).c_str(), F_OK) == 0) {
    return true;
  }
  mapping.maker = 0;
  const std::string process = absl::StrCat("/proc/", mapping.process);
  const std::string whole =
      absl::StrCat(process, "/map_files/", absl::Hex(mapping.start), "-", absl::Hex(mapping.end));
  if (struct stat link = {}; lstat(whole.c_str(), &link) == 0) return true;

  const FileText maps = Directory(process).Read("maps", kMostListBytes);
  if (maps.error == EACCES || maps.error == EFBIG) return true;
  return MapsHaveFile(maps.text, mapping.start, mapping.end, mapping.inode);
}

void Handovers::Sweep(pid_t thread) {
  std::vector<std::shared_ptr<const OpenFile>> closed;  // They end after the lock.
  std::vector<uint64_t> unmapped;
  {
    const std::lock_guard lock(mutex_);
    for (Handed& handed : handed_) {
      if (!StillOpen(handed)) closed.push_back(std::move(handed.file));
    }
    std::erase_if(handed_, [](const Handed& handed) { return handed.file == nullptr; });
    for (Mapping& mapping : mappings_) {
      if (!StillMapped(mapping, thread)) unmapped.push_back(std::exchange(mapping.id, 0));
    }
    std::erase_if(mappings_, [](const Mapping& mapping) { return mapping.id == 0; });
    SetTimerLocked();
  }
  for (const uint64_t id : unmapped) device_.Unmap(id);
}

}  // namespace gpukit::sandbox
