#ifndef GPUKIT_GUEST_SANDBOX_TRAP_H_
#define GPUKIT_GUEST_SANDBOX_TRAP_H_

#include <linux/seccomp.h>
#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "guest/sandbox/proc_text.h"
#include "platform/file.h"

namespace gpukit::sandbox {

template <typename T>
std::span<uint8_t> BytesOf(T& value) {
  return {reinterpret_cast<uint8_t*>(&value), sizeof(value)};
}

// A system call of the guest that waits for the launcher's answer, and the thread that made it.
class Trap {
 public:
  // Waits for one. Nothing if the caller has been killed meanwhile, or the sandbox has ended.
  static std::optional<Trap> Receive(std::shared_ptr<const Descriptor> listener);

  int number() const { return call_.data.nr; }
  uint64_t argument(int index) const { return call_.data.args[index]; }
  int int_argument(int index) const { return static_cast<int>(call_.data.args[index]); }

  pid_t thread() const { return static_cast<pid_t>(call_.pid); }

  // "/proc/TID/" and `rest`.
  std::string ProcPath(std::string_view rest) const;

  // Zeros if the caller has gone.
  Pids ProcessIds() const;

  // Whether the caller still waits. If it does, whatever was learnt through its id is about it, and
  // not about a later process with that id.
  bool StillWaits() const;

  // False for a bad address, or if the caller has gone.
  bool Read(uint64_t address, std::span<uint8_t> bytes) const;
  bool Write(uint64_t address, std::span<const uint8_t> bytes) const;

  // Nothing for a bad address. A path of over `limit` bytes counts as one.
  std::optional<std::string> ReadPath(uint64_t address, size_t limit) const;

  // A duplicate of the caller's descriptor.
  Descriptor Borrow(int fd) const;

  // Makes the caller's `fd` a duplicate of `file`, as dup2 would. Its close-on-exec flag is kept
  // unless one is given.
  bool Replace(int fd, const Descriptor& file, std::optional<bool> close_on_exec = {}) const;

  // Each ends the call. A negative result is an errno.
  void Return(int64_t result) const;
  void ReturnDescriptor(const Descriptor& fd, bool close_on_exec) const;

  // Lets the kernel make the call. The guest may have changed the arguments since they were looked
  // at, so this is only for calls that are harmless with any.
  void Continue() const;

 private:
  explicit Trap(std::shared_ptr<const Descriptor> listener) : listener_(std::move(listener)) {}

  int AddDescriptor(uint32_t flags, const Descriptor& file, int number, bool close_on_exec) const;

  std::shared_ptr<const Descriptor> listener_;
  seccomp_notif call_ = {};
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_TRAP_H_
