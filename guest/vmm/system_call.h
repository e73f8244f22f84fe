// Makes system calls in another process, through ptrace, on x86-64.

#ifndef GPUKIT_GUEST_VMM_SYSTEM_CALL_H_
#define GPUKIT_GUEST_VMM_SYSTEM_CALL_H_

#include <sys/types.h>
#include <sys/user.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "platform/file.h"

namespace gpukit::vmm {

template <typename T>
std::string_view BytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

Descriptor CopyDescriptor(pid_t process, uint64_t number);

// A traced thread that has stopped on its way into a system call. Results are the kernel's own:
// a failure is minus an errno.
class SystemCall {
 public:
  using Arguments = std::array<uint64_t, 6>;

  // For a thread in a syscall-stop. Nothing if that is the one after the call.
  static std::optional<SystemCall> At(pid_t thread);

  pid_t thread() const { return thread_; }
  int64_t number() const { return static_cast<int64_t>(saved_.orig_rax); }
  Arguments arguments() const;

  // Whether the thread is the first of its process.
  bool on_main_thread() const;

  // Has the thread make another call. After that, Return must end its own.
  int64_t Inject(int64_t number, const Arguments& arguments = {});
  int64_t Perform() { return Inject(number(), arguments()); }
  void Return(int64_t result);
  bool interrupted() const { return signal_mask_.has_value(); }

  // Starts a process that shares the thread's memory, and waits for Inject with signals blocked.
  std::optional<SystemCall> Clone();

  // In place of Return, for a clone: it runs on from `code`, with `data` in rbx.
  void Jump(uint64_t code, uint64_t data);

  // Read gives fewer bytes where the thread's memory ends.
  std::string Read(uint64_t address, size_t size) const;
  bool Write(uint64_t address, std::string_view bytes) const;

 private:
  SystemCall(pid_t thread, const user_regs_struct& saved, bool at_entry)
      : thread_(thread), saved_(saved), at_entry_(at_entry) {}

  bool RunToNextStop();

  pid_t thread_;
  user_regs_struct saved_;
  bool at_entry_;
  std::optional<uint64_t> signal_mask_;  // The thread's own, while all signals are blocked.
  pid_t child_ = 0;
};

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_SYSTEM_CALL_H_
