#include "guest/vmm/system_call.h"

#include <sched.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

namespace gpukit::vmm {
namespace {

// C libraries older than the kernel lack these.
constexpr int kGetSignalMask = 0x420a;
constexpr int kSetSignalMask = 0x420b;
constexpr int kGetSyscallInfo = 0x420e;
constexpr uint8_t kSyscallEntry = 1;

constexpr uint64_t kSyscallInstructionBytes = 2;

bool Trace(int request, pid_t thread, size_t size = 0, const void* data = nullptr) {
  return syscall(SYS_ptrace, request, thread, size, data) >= 0;
}

Descriptor OpenProcess(pid_t process) {
  return Descriptor(static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
}

// The stop's code, or 0 if the thread has ended. Its end is left for the launcher to collect.
int AwaitStop(pid_t thread) {
  siginfo_t info = {};
  if (waitid(P_PID, thread, &info, WSTOPPED | WEXITED | WNOWAIT | __WALL) != 0 ||
      info.si_code != CLD_TRAPPED) {
    return 0;
  }
  waitid(P_PID, thread, &info, WSTOPPED | WNOHANG | __WALL);
  return info.si_status;
}

}  // namespace

std::optional<SystemCall> SystemCall::At(pid_t thread) {
  uint8_t kind = 0;
  user_regs_struct registers = {};
  if (!Trace(kGetSyscallInfo, thread, sizeof(kind), &kind) || kind != kSyscallEntry ||
      !Trace(PTRACE_GETREGS, thread, 0, &registers)) {
    return std::nullopt;
  }
  return SystemCall(thread, registers, true);
}

SystemCall::Arguments SystemCall::arguments() const {
  return {saved_.rdi, saved_.rsi, saved_.rdx, saved_.r10, saved_.r8, saved_.r9};
}

bool SystemCall::on_main_thread() const { return OpenProcess(thread_).error() == 0; }

bool SystemCall::RunToNextStop() {
  while (Trace(PTRACE_SYSCALL, thread_)) {
    const int stop = AwaitStop(thread_);
    if (stop == (SIGTRAP | 0x80)) return true;
    if (stop >> 8 == PTRACE_EVENT_CLONE) {
      unsigned long child = 0;
      Trace(PTRACE_GETEVENTMSG, thread_, 0, &child);
      child_ = static_cast<pid_t>(child);
    } else if (stop >> 8 == 0 && stop != SIGSTOP) {
      break;  // Only a fault or a seccomp filter gets past the mask.
    }
  }
  return false;
}

int64_t SystemCall::Inject(int64_t number, const Arguments& arguments) {
  if (!signal_mask_) {
    const uint64_t all = UINT64_MAX;
    Trace(kGetSignalMask, thread_, sizeof(all), &signal_mask_.emplace());
    Trace(kSetSignalMask, thread_, sizeof(all), &all);
  }
  user_regs_struct registers = saved_;
  registers.rax = registers.orig_rax = number;
  registers.rdi = arguments[0];
  registers.rsi = arguments[1];
  registers.rdx = arguments[2];
  registers.r10 = arguments[3];
  registers.r8 = arguments[4];
  registers.r9 = arguments[5];
  // The first call takes the place of the thread's own. The others run its instruction again.
  const bool again = !std::exchange(at_entry_, false);
  if (again) registers.rip -= kSyscallInstructionBytes;
  const bool made = Trace(PTRACE_SETREGS, thread_, 0, &registers) && (!again || RunToNextStop()) &&
                    RunToNextStop() && Trace(PTRACE_GETREGS, thread_, 0, &registers);
  return made ? static_cast<int64_t>(registers.rax) : -ESRCH;
}

void SystemCall::Return(int64_t result) {
  user_regs_struct registers = saved_;
  registers.rax = result;
  Trace(PTRACE_SETREGS, thread_, 0, &registers);
  if (signal_mask_) Trace(kSetSignalMask, thread_, sizeof(uint64_t), &*signal_mask_);
  signal_mask_.reset();
}

std::optional<SystemCall> SystemCall::Clone() {
  // With no exit signal, the parent's wait does not see it.
  if (const int64_t result = Inject(SYS_clone, {CLONE_VM}); result < 0) {
    errno = static_cast<int>(-result);
    return std::nullopt;
  }
  if (AwaitStop(child_) == 0) return std::nullopt;
  return SystemCall(child_, saved_, false);
}

void SystemCall::Jump(uint64_t code, uint64_t data) {
  user_regs_struct registers = saved_;
  registers.rip = code;
  registers.rbx = data;
  registers.rax = 0;
  Trace(PTRACE_SETREGS, thread_, 0, &registers);
  Trace(PTRACE_CONT, thread_);
}

Descriptor CopyDescriptor(pid_t process, uint64_t number) {
  const Descriptor handle = OpenProcess(process);
  return Descriptor(static_cast<int>(syscall(SYS_pidfd_getfd, handle.get(), number, 0)));
}

std::string SystemCall::Read(uint64_t address, size_t size) const {
  std::string bytes(size, '\0');
  const iovec ours = {bytes.data(), size};
  const iovec theirs = {reinterpret_cast<void*>(address), size};
  bytes.resize(std::max<ssize_t>(process_vm_readv(thread_, &ours, 1, &theirs, 1, 0), 0));
  return bytes;
}

bool SystemCall::Write(uint64_t address, std::string_view bytes) const {
  const iovec ours = {const_cast<char*>(bytes.data()), bytes.size()};
  const iovec theirs = {reinterpret_cast<void*>(address), bytes.size()};
  return process_vm_writev(thread_, &ours, 1, &theirs, 1, 0) == std::ssize(bytes);
}

}  // namespace gpukit::vmm
