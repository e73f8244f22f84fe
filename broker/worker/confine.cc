#include "broker/worker/confine.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/base/config.h"
#include "absl/strings/str_cat.h"
#include "hal/rm/constants/constants.h"
#include "platform/file.h"
#include "platform/linux/landlock.h"
#include "platform/linux/privileges.h"
#include "platform/linux/seccomp.h"

namespace gpukit::broker {
namespace {

// The C libraries, the threads and the sanitizers need these, besides the worker's own I/O.
constexpr uint32_t kAlwaysAllowed[] = {
    SYS_brk, SYS_clock_gettime, SYS_clock_nanosleep, SYS_close, SYS_exit, SYS_exit_group, SYS_futex,
    SYS_getpid, SYS_getrandom, SYS_gettid, SYS_gettimeofday, SYS_madvise, SYS_mremap, SYS_munmap,
    SYS_nanosleep, SYS_pipe, SYS_pipe2, SYS_poll, SYS_ppoll, SYS_read, SYS_recvfrom, SYS_recvmsg,
    SYS_restart_syscall, __NR_rseq, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn,
    SYS_sched_getaffinity, SYS_sched_yield, SYS_sendto, SYS_set_robust_list, SYS_shutdown,
    SYS_sigaltstack, SYS_write, SYS_writev,
    // Pages and events, and the simulator's memory.
    SYS_sendmsg, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_wait, SYS_epoll_pwait, SYS_eventfd2,
    SYS_memfd_create, SYS_ftruncate, SYS_fallocate, SYS_fstat, SYS_lseek, SYS_mincore, SYS_msync};

absl::Status Require(int error, std::string_view what) {
  if (error == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat("cannot ", what, ": ", ErrorText(error)));
}

int KeepToDeviceFiles(std::span<const rm::GpuInfo> gpus) {
  std::vector<std::string> paths = {"/dev/nvidiactl", "/dev/nvidia-uvm"};
  for (const rm::GpuInfo& gpu : gpus) paths.push_back(absl::StrCat("/dev/nvidia", gpu.minor));
  std::vector<Descriptor> files;
  std::vector<landlock::Grant> grants;
  for (const std::string& path : paths) {
    files.emplace_back(open(path.c_str(), O_PATH | O_CLOEXEC));
    grants.push_back({files.back().get(), landlock::kRead | landlock::kWrite});
  }
  return landlock::Restrict(landlock::kEverything, grants);
}

seccomp::Policy WorkerPolicy(const rm::Abi& abi) {
  using seccomp::Fail, seccomp::HasAll, seccomp::HasNone, seccomp::Is, seccomp::kAllow;
  constexpr uint32_t kChangesFiles = O_CREAT | O_TRUNC | O_DIRECTORY;
  const auto self = static_cast<uint32_t>(getpid());
  std::vector<seccomp::Rule> rules = {
      {SYS_mmap, kAllow, {HasNone(2, PROT_EXEC)}},
      {SYS_mprotect, kAllow, {HasNone(2, PROT_EXEC)}},
      {SYS_open, kAllow, {HasNone(1, kChangesFiles)}},
      {SYS_openat, kAllow, {HasNone(2, kChangesFiles)}},
      {SYS_newfstatat, kAllow, {Is(3, AT_EMPTY_PATH)}},  // A newer C library's fstat.
      {SYS_kcmp, kAllow, {Is(1, self)}},
      {SYS_clone, kAllow, {HasAll(0, CLONE_THREAD)}},
      {SYS_tgkill, kAllow, {Is(0, self)}},
      {SYS_ioctl, Fail(EPERM), {Is(0, STDERR_FILENO)}},  // It may be a terminal.
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
      {SYS_fcntl},  // The runtime probes memory through a pipe that it makes non-blocking.
#endif
  };
  for (const uint32_t command :
       {F_SETFD, F_DUPFD_CLOEXEC, F_OFD_GETLK, F_OFD_SETLK, F_ADD_SEALS, F_GET_SEALS}) {
    rules.push_back({SYS_fcntl, kAllow, {Is(1, command)}});
  }
  for (const rm::Call& call : abi.calls()) {
    if (call.kind == rm::CallKind::kUvm) rules.push_back({SYS_ioctl, kAllow, {Is(1, call.number)}});
    if (call.kind != rm::CallKind::kEscape) continue;
    constexpr uint32_t kAnySize = 0xc000ffff;
    const uint32_t size = call.params == nullptr || call.repeats ? 0 : call.params->size;
    rules.push_back(
        {SYS_ioctl,
         kAllow,
         {{1, call.repeats ? kAnySize : UINT32_MAX, rm::EscapeRequest(call.number, size)}}});
  }
  for (const uint32_t call : {SYS_mmap, SYS_mprotect, SYS_open, SYS_openat, SYS_newfstatat,
                              SYS_kcmp, SYS_clone, SYS_tgkill, SYS_ioctl, SYS_fcntl}) {
    rules.push_back({call, Fail(EPERM)});
  }
  for (const uint32_t call : kAlwaysAllowed) rules.push_back({call});
  // The rest seem not to exist, so that a C library falls back from clone3 and the like.
  return {std::move(rules), Fail(ENOSYS)};
}

}  // namespace

absl::Status ConfineWorker(const rm::Abi& abi, std::span<const rm::GpuInfo> gpus) {
  absl::Status status = Require(DropPrivileges(), "drop the capabilities");
  if (status.ok()) status = Require(KeepToDeviceFiles(gpus), "apply Landlock");
  if (status.ok())
    status = Require(seccomp::Install(WorkerPolicy(abi)), "install a seccomp filter");
  return status;
}

}  // namespace gpukit::broker
