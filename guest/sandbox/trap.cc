#include "guest/sandbox/trap.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "absl/strings/str_cat.h"
#include "platform/kernel.h"

namespace gpukit::sandbox {

std::optional<Trap> Trap::Receive(std::shared_ptr<const Descriptor> listener) {
  Trap trap(std::move(listener));
  if (Ioctl(*trap.listener_, SECCOMP_IOCTL_NOTIF_RECV, &trap.call_) != 0) return std::nullopt;
  return trap;
}

std::string Trap::ProcPath(std::string_view rest) const {
  return absl::StrCat("/proc/", call_.pid, "/", rest);
}

Pids Trap::ProcessIds() const { return PidsInStatus(Directory(ProcPath("")).Read("status").text); }

bool Trap::StillWaits() const {
  uint64_t id = call_.id;
  return Ioctl(*listener_, SECCOMP_IOCTL_NOTIF_ID_VALID, &id) == 0;
}

bool Trap::Read(uint64_t address, std::span<uint8_t> bytes) const {
  const iovec here = {bytes.data(), bytes.size()};
  const iovec there = {reinterpret_cast<void*>(address), bytes.size()};
  return process_vm_readv(static_cast<pid_t>(call_.pid), &here, 1, &there, 1, 0) ==
             static_cast<ssize_t>(bytes.size()) &&
         StillWaits();
}

bool Trap::Write(uint64_t address, std::span<const uint8_t> bytes) const {
  const iovec here = {const_cast<uint8_t*>(bytes.data()), bytes.size()};
  const iovec there = {reinterpret_cast<void*>(address), bytes.size()};
  return StillWaits() && process_vm_writev(static_cast<pid_t>(call_.pid), &here, 1, &there, 1, 0) ==
                             static_cast<ssize_t>(bytes.size());
}

std::optional<std::string> Trap::ReadPath(uint64_t address, size_t limit) const {
  // The page after the path may be unmapped, so it is a piece of its own.
  constexpr size_t kPage = 4096;
  std::string path(std::min(limit, kPage), '\0');
  const size_t first = std::min(path.size(), kPage - address % kPage);
  const iovec here = {path.data(), path.size()};
  const std::array<iovec, 2> there = {
      {{reinterpret_cast<void*>(address), first},
       {reinterpret_cast<void*>(address + first), path.size() - first}}};
  const ssize_t size =
      process_vm_readv(static_cast<pid_t>(call_.pid), &here, 1, there.data(), 2, 0);
  const size_t end = path.find('\0');
  if (size <= 0 || end >= static_cast<size_t>(size)) return std::nullopt;
  path.resize(end);
  return path;
}

Descriptor Trap::Borrow(int fd) const {
  const Descriptor process(static_cast<int>(syscall(__NR_pidfd_open, ProcessIds().outer, 0)));
  if (process.error() != 0 || !StillWaits()) {
    errno = ESRCH;
    return Descriptor(-1);
  }
  return Descriptor(static_cast<int>(syscall(__NR_pidfd_getfd, process.get(), fd, 0)));
}

bool Trap::Replace(int fd, const Descriptor& file, std::optional<bool> close_on_exec) const {
  if (!close_on_exec) {
    const auto flags = FlagsInFdinfo(Directory(ProcPath("fdinfo")).Read(absl::StrCat(fd)).text);
    if (!flags) return false;
    close_on_exec = (*flags & O_CLOEXEC) != 0;
  }
  return AddDescriptor(SECCOMP_ADDFD_FLAG_SETFD, file, fd, *close_on_exec) == fd;
}

void Trap::Return(int64_t result) const {
  seccomp_notif_resp response = {.id = call_.id,
                                 .val = std::max<int64_t>(result, 0),
                                 .error = static_cast<int32_t>(std::min<int64_t>(result, 0))};
  Ioctl(*listener_, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

void Trap::ReturnDescriptor(const Descriptor& fd, bool close_on_exec) const {
  if (const int result = AddDescriptor(SECCOMP_ADDFD_FLAG_SEND, fd, 0, close_on_exec); result < 0) {
    Return(result);
  }
}

void Trap::Continue() const {
  seccomp_notif_resp response = {.id = call_.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
  Ioctl(*listener_, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

int Trap::AddDescriptor(uint32_t flags, const Descriptor& file, int number,
                        bool close_on_exec) const {
  seccomp_notif_addfd request = {call_.id, flags, static_cast<uint32_t>(file.get()),
                                 static_cast<uint32_t>(number),
                                 close_on_exec ? uint32_t{O_CLOEXEC} : 0};
  int result = 0;
  do {
    result = ioctl(listener_->get(), SECCOMP_IOCTL_NOTIF_ADDFD, &request);
  } while (result < 0 && errno == EINTR);
  return result < 0 ? -errno : result;
}

}  // namespace gpukit::sandbox
