#include "guest/sandbox/inherited.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "guest/sandbox/mount_calls.h"
#include "guest/sandbox/nodes.h"

namespace gpukit::sandbox {

absl::Status CheckStandardStreams() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    struct stat status = {};
    if (fstat(fd, &status) != 0) continue;
    bool way_out = S_ISDIR(status.st_mode) ||
                   (S_ISCHR(status.st_mode) && major(status.st_rdev) == kNvidiaMajor);
    if (S_ISSOCK(status.st_mode)) {
      int type = 0;
      socklen_t type_size = sizeof(type);
      sockaddr_storage peer = {};
      socklen_t peer_size = sizeof(peer);
      way_out = getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &type_size) != 0 ||
                type != SOCK_STREAM ||
                getpeername(fd, reinterpret_cast<sockaddr*>(&peer), &peer_size) != 0;
    }
    if (way_out) {
      return absl::InvalidArgumentError(absl::StrCat(
          "descriptor ", fd, " is a folder, a GPU or a socket that leads out of the sandbox"));
    }
  }
  return absl::OkStatus();
}

absl::Status Inheritance::Take(const std::set<int>& own) {
  const std::vector<Directory::Entry> entries = Directory("/proc/self/fd").List();
  if (entries.empty()) return absl::UnknownError("cannot list /proc/self/fd");
  std::vector<int> inputs;
  for (const Directory::Entry& entry : entries) {
    int fd = 0;
    struct stat status = {};
    if (!absl::SimpleAtoi(entry.name, &fd) || own.contains(fd) || fstat(fd, &status) != 0) continue;
    const int flags = fcntl(fd, F_GETFL);
    const bool meant_for_the_program = (fcntl(fd, F_GETFD) & FD_CLOEXEC) == 0;
    if (fd > STDERR_FILENO &&
        (!meant_for_the_program || (!S_ISFIFO(status.st_mode) && !S_ISREG(status.st_mode)))) {
      close(fd);
      continue;
    }
    const int access = flags & O_ACCMODE;
    grants_.push_back({fd, (access == O_WRONLY ? 0 : landlock::kRead) |
                               (access == O_RDONLY ? 0 : landlock::kWrite)});
    if (S_ISREG(status.st_mode) && access == O_RDONLY) inputs.push_back(fd);
  }
  for (const int fd : inputs) ReopenReadOnly(fd);
  return absl::OkStatus();
}

// One that has no name, or that this user cannot open, is left to Landlock.
void Inheritance::ReopenReadOnly(int fd) {
  const Directory descriptors("/proc/self/fd");
  const Descriptor tree = CloneMounts(descriptors.ReadLink(absl::StrCat(fd)));
  struct stat original = {};
  struct stat found = {};
  if (SetAttributes(tree, {.attr_set = kReadOnlyMount}) != 0 || fstat(fd, &original) != 0 ||
      fstat(tree.get(), &found) != 0 || found.st_dev != original.st_dev ||
      found.st_ino != original.st_ino) {
    return;
  }
  const Descriptor copy(
      openat(descriptors.fd(), absl::StrCat(tree.get()).c_str(), O_RDONLY | O_CLOEXEC));
  if (copy.error() != 0) return;
  lseek(copy.get(), lseek(fd, 0, SEEK_CUR), SEEK_SET);
  originals_.emplace_back(fd, Descriptor(fcntl(fd, F_DUPFD_CLOEXEC, 0)));
  dup2(copy.get(), fd);
}

void Inheritance::PassBackOffsets() const {
  for (const auto& [fd, original] : originals_)
    lseek(original.get(), lseek(fd, 0, SEEK_CUR), SEEK_SET);
}

}  // namespace gpukit::sandbox
