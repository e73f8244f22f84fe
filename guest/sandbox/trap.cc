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

std::optional<Trap> Trap::Receive(const Descriptor& listener) {
  Trap trap(listener);
  if (Ioctl(listener, abi::kNotifRecv, &trap.call_) != 0) return std::nullopt;
  return trap;
}

std::string Trap::ProcPath(std::string_view rest) const {
  return absl::StrCat("/proc/", call_.pid, "/", rest);
}

Pids Trap::ProcessIds() const { return PidsInStatus(Directory(ProcPath("")).Read("status").text); }

bool Trap::StillWaits() const {
  uint64_t id = call_.id;
  return Ioctl(*listener_, abi::kNotifIdValid, &id) == 0;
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
  const Descriptor process(static_cast<int>(syscall(abi::kPidfdOpen, ProcessIds().outer, 0)));
  if (process.error() != 0 || !StillWaits()) {
    errno = ESRCH;
    return Descriptor(-1);
  }
  return Descriptor(static_cast<int>(syscall(abi::kPidfdGetfd, process.get(), fd, 0)));
}

bool Trap::Replace(int fd, const Descriptor& file) const {
  const auto flags = FlagsInFdinfo(Directory(ProcPath("fdinfo")).Read(absl::StrCat(fd)).text);
  if (!flags) return false;
  abi::AddFd request = {call_.id, abi::kAddFdAtNumber, static_cast<uint32_t>(file.get()),
                        static_cast<uint32_t>(fd), *flags & O_CLOEXEC};
  int result = 0;
  do {
    result = ioctl(listener_->get(), abi::kNotifAddFd, &request);
  } while (result < 0 && errno == EINTR);
  return result == fd;
}

void Trap::Return(int64_t result) const {
  abi::Response response = {.id = call_.id,
                            .value = std::max<int64_t>(result, 0),
                            .error = static_cast<int32_t>(std::min<int64_t>(result, 0))};
  Ioctl(*listener_, abi::kNotifSend, &response);
}

void Trap::ReturnDescriptor(Descriptor fd, bool close_on_exec) const {
  abi::AddFd request = {.id = call_.id,
                        .source_fd = static_cast<uint32_t>(fd.get()),
                        .new_fd_flags = close_on_exec ? uint32_t{O_CLOEXEC} : 0};
  const int number = ioctl(listener_->get(), abi::kNotifAddFd, &request);
  const int result = number >= 0 ? number : -errno;
  // Closed before the guest goes on, so that the guest's close is the last.
  {
    const Descriptor ours = std::move(fd);
  }
  Return(result);
}

void Trap::Continue() const {
  abi::Response response = {.id = call_.id, .flags = abi::kResponseContinue};
  Ioctl(*listener_, abi::kNotifSend, &response);
}

}  // namespace gpukit::sandbox
