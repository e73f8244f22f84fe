#include "broker/server/confine.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "hal/rm/constants/constants.h"
#include "platform/file.h"

namespace gpukit::broker {
namespace {

// linux/landlock.h, of Linux 5.13.
constexpr long kLandlockCreateRuleset = 444;
constexpr long kLandlockAddRule = 445;
constexpr long kLandlockRestrictSelf = 446;
constexpr unsigned kLandlockAskVersion = 1;
constexpr int kLandlockRulePathBeneath = 1;
constexpr uint64_t kLandlockAllOfVersion1 = (1 << 13) - 1;
constexpr uint64_t kLandlockWriteAndReadFile = (1 << 1) | (1 << 2);
struct [[gnu::packed]] LandlockPathBeneath {
  uint64_t allowed_access;
  int32_t parent_fd;
};

constexpr uint32_t kRseq = 334;
constexpr uint32_t kAddSeals = 1033;
constexpr uint32_t kGetSeals = 1034;

// The C libraries, the threads and the sanitizers need these, besides the worker's own I/O.
constexpr uint32_t kAlwaysAllowed[] = {
    SYS_brk, SYS_clock_gettime, SYS_clock_nanosleep, SYS_close, SYS_exit, SYS_exit_group, SYS_futex,
    SYS_getpid, SYS_getrandom, SYS_gettid, SYS_gettimeofday, SYS_madvise, SYS_mremap, SYS_munmap,
    SYS_nanosleep, SYS_pipe, SYS_pipe2, SYS_poll, SYS_ppoll, SYS_read, SYS_recvfrom, SYS_recvmsg,
    SYS_restart_syscall, kRseq, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn,
    SYS_sched_getaffinity, SYS_sched_yield, SYS_sendto, SYS_set_robust_list, SYS_shutdown,
    SYS_sigaltstack, SYS_write, SYS_writev,
    // Pages and events, and the simulator's memory.
    SYS_sendmsg, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_wait, SYS_epoll_pwait, SYS_eventfd2,
    SYS_memfd_create, SYS_ftruncate, SYS_fallocate, SYS_fstat, SYS_lseek, SYS_mincore, SYS_msync};

absl::Status Cannot(std::string_view what) {
  return absl::FailedPreconditionError(absl::StrCat("cannot ", what, ": ", ErrorText(errno)));
}

// With no_new_privs and no exec, the bounding set can give nothing back.
absl::Status DropCapabilities() {
  __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> none = {};
  if (syscall(SYS_capset, &header, none.data()) != 0) return Cannot("drop the capabilities");
  if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0) return Cannot("set no_new_privs");
  // Or other processes of this user could trace it, and use its files.
  if (prctl(PR_SET_DUMPABLE, 0L, 0L, 0L, 0L) != 0) return Cannot("forbid tracing");
  return absl::OkStatus();
}

absl::Status KeepToDeviceFiles(std::span<const rm::GpuInfo> gpus) {
  if (!CanConfineFiles()) return absl::OkStatus();
  const Descriptor ruleset(static_cast<int>(
      syscall(kLandlockCreateRuleset, &kLandlockAllOfVersion1, sizeof(uint64_t), 0)));
  if (ruleset.get() < 0) return Cannot("make a Landlock ruleset");
  std::vector<std::string> paths = {"/dev/nvidiactl", "/dev/nvidia-uvm"};
  for (const rm::GpuInfo& gpu : gpus) paths.push_back(absl::StrCat("/dev/nvidia", gpu.minor));
  for (const std::string& path : paths) {
    const Descriptor file(open(path.c_str(), O_PATH | O_CLOEXEC));
    const LandlockPathBeneath rule = {kLandlockWriteAndReadFile, file.get()};
    if (file.get() >= 0 &&
        syscall(kLandlockAddRule, ruleset.get(), kLandlockRulePathBeneath, &rule, 0) != 0) {
      return Cannot("add a Landlock rule");
    }
  }
  if (syscall(kLandlockRestrictSelf, ruleset.get(), 0) != 0) return Cannot("apply Landlock");
  return absl::OkStatus();
}

class Filter {
 public:
  Filter() {
    Load(offsetof(seccomp_data, arch));
    Jump(BPF_JEQ, AUDIT_ARCH_X86_64, 1, 0);
    Return(SECCOMP_RET_KILL_PROCESS);
    Load(offsetof(seccomp_data, nr));
  }

  void Allow(uint32_t call) {
    Jump(BPF_JEQ, call, 0, 1);
    Return(SECCOMP_RET_ALLOW);
  }

  // If the low word of an argument, under `mask`, compares to `value` by `test`.
  void AllowIf(uint32_t call, uint32_t argument, uint32_t mask, uint16_t test, uint32_t value) {
    Jump(BPF_JEQ, call, 0, 5);
    Load(offsetof(seccomp_data, args) + 8 * argument);
    program_.push_back({BPF_ALU | BPF_AND | BPF_K, 0, 0, mask});
    Jump(test, value, 0, 1);
    Return(SECCOMP_RET_ALLOW);
    Return(SECCOMP_RET_ERRNO | EPERM);
  }

  // If the low word of an argument is one of `values`.
  void AllowAny(uint32_t call, uint32_t argument, std::initializer_list<uint32_t> values) {
    Jump(BPF_JEQ, call, 0, static_cast<uint8_t>(2 * values.size() + 2));
    Load(offsetof(seccomp_data, args) + 8 * argument);
    for (const uint32_t value : values) Allow(value);
    Return(SECCOMP_RET_ERRNO | EPERM);
  }

  // The ioctls of the table, and no other. Standard error may be a terminal.
  void AllowRequests(const rm::Abi& abi) {
    Jump(BPF_JEQ, SYS_ioctl, 1, 0);
    const size_t skip = program_.size();
    program_.push_back({BPF_JMP | BPF_JA});
    Load(offsetof(seccomp_data, args));
    Jump(BPF_JGT, STDERR_FILENO, 1, 0);
    Return(SECCOMP_RET_ERRNO | EPERM);
    for (const rm::Call& call : abi.calls()) {
      if (call.kind != rm::CallKind::kEscape && call.kind != rm::CallKind::kUvm) continue;
      const uint32_t size = call.params == nullptr || call.repeats ? 0 : call.params->size;
      Load(offsetof(seccomp_data, args) + 8);
      if (call.repeats) program_.push_back({BPF_ALU | BPF_AND | BPF_K, 0, 0, 0xc000ffff});
      Allow(call.kind == rm::CallKind::kUvm ? call.number : rm::EscapeRequest(call.number, size));
    }
    Return(SECCOMP_RET_ERRNO | EPERM);
    program_[skip].k = static_cast<uint32_t>(program_.size() - skip - 1);
  }

  // The rest seem not to exist, so that a C library falls back from clone3 and the like.
  absl::Status Install() {
    Return(SECCOMP_RET_ERRNO | ENOSYS);
    const sock_fprog filter = {static_cast<uint16_t>(program_.size()), program_.data()};
    if (prctl(PR_SET_SECCOMP, long{SECCOMP_MODE_FILTER}, &filter, 0L, 0L) != 0) {
      return Cannot("install a seccomp filter");
    }
    return absl::OkStatus();
  }

 private:
  void Load(size_t offset) {
    // NOLINTNEXTLINE(misc-redundant-expression): the first two are both 0.
    program_.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<uint32_t>(offset)});
  }
  void Jump(uint16_t test, uint32_t value, uint8_t if_so, uint8_t if_not) {
    program_.push_back({static_cast<uint16_t>(BPF_JMP | test | BPF_K), if_so, if_not, value});
  }
  void Return(uint32_t action) { program_.push_back({BPF_RET | BPF_K, 0, 0, action}); }

  std::vector<sock_filter> program_;
};

absl::Status FilterSystemCalls(const rm::Abi& abi) {
  constexpr uint32_t kAll = UINT32_MAX;
  constexpr uint32_t kChangesFiles = O_CREAT | O_TRUNC | O_DIRECTORY;
  Filter filter;
  filter.AllowRequests(abi);
  for (const uint32_t call : kAlwaysAllowed) filter.Allow(call);
  filter.AllowIf(SYS_mmap, 2, PROT_EXEC, BPF_JEQ, 0);
  filter.AllowIf(SYS_mprotect, 2, PROT_EXEC, BPF_JEQ, 0);
  filter.AllowIf(SYS_open, 1, kChangesFiles, BPF_JEQ, 0);
  filter.AllowIf(SYS_openat, 2, kChangesFiles, BPF_JEQ, 0);
#if __has_feature(address_sanitizer)
  filter.Allow(SYS_fcntl);  // The runtime probes memory through a pipe that it makes non-blocking.
#endif
  filter.AllowAny(SYS_fcntl, 1,
                  {F_SETFD, F_DUPFD_CLOEXEC, F_OFD_GETLK, F_OFD_SETLK, kAddSeals, kGetSeals});
  filter.AllowAny(SYS_newfstatat, 3, {AT_EMPTY_PATH});  // A newer C library's fstat.
  filter.AllowAny(SYS_kcmp, 1, {static_cast<uint32_t>(getpid())});
  filter.AllowIf(SYS_clone, 0, CLONE_THREAD, BPF_JEQ, CLONE_THREAD);
  filter.AllowIf(SYS_tgkill, 0, kAll, BPF_JEQ, static_cast<uint32_t>(getpid()));
  return filter.Install();
}

}  // namespace

bool CanConfineFiles() {
  return syscall(kLandlockCreateRuleset, nullptr, size_t{0}, kLandlockAskVersion) > 0;
}

absl::Status ConfineWorker(const rm::Abi& abi, std::span<const rm::GpuInfo> gpus) {
  absl::Status status = DropCapabilities();
  if (status.ok()) status = KeepToDeviceFiles(gpus);
  if (status.ok()) status = FilterSystemCalls(abi);
  return status;
}

}  // namespace gpukit::broker
