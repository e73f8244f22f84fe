#include "guest/sandbox/filter.h"

#include <asm/ioctls.h>
#include <asm/sockios.h>
#include <asm/termbits.h>
#include <fcntl.h>
#include <linux/fiemap.h>
#include <linux/sockios.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "guest/sandbox/preload/interface.h"
#include "platform/linux/seccomp.h"
#include "platform/linux/uapi.h"

namespace gpukit::sandbox {
namespace {

using seccomp::Condition, seccomp::Fail, seccomp::HasAll, seccomp::HasNone, seccomp::Is,
    seccomp::IsZero, seccomp::kAllow, seccomp::kNotify, seccomp::Not;

// Exact values, since NVIDIA's driver ignores a request's type byte. Neither TIOCSTI nor TIOCLINUX
// is here: they would type into the user's shell.
constexpr uint32_t kPlainIoctls[] = {
    // Terminals.
    TCGETS, TCSETS, TCSETSW, TCSETSF, TCGETS2, TCSETS2, TCSETSW2, TCSETSF2, TCSBRK, TCXONC, TCFLSH,
    TIOCSCTTY, TIOCGPGRP, TIOCSPGRP, TIOCOUTQ, TIOCGWINSZ, TIOCSWINSZ, TIOCPKT, TIOCNOTTY, TIOCGSID,
    TIOCGPTN, TIOCSPTLCK, TIOCGPTPEER,
    // Sockets.
    SIOCATMARK, SIOCGIFNAME, SIOCGIFCONF, SIOCGIFFLAGS, SIOCGIFADDR, SIOCGIFBRDADDR, SIOCGIFNETMASK,
    SIOCGIFMTU, SIOCGIFDSTADDR, SIOCGIFMETRIC, SIOCGIFMAP, SIOCGIFTXQLEN, SIOCGIFHWADDR,
    SIOCGIFINDEX,
    // Files.
    FIONREAD, FIONBIO, FIONCLEX, FIOCLEX, FIOASYNC, FS_IOC_GETFLAGS, FS_IOC_FIEMAP, FICLONE,
    PROCMAP_QUERY};

// NVIDIA's libraries open their nodes to read and write, and few programs open anything else so.
// Any other open of a node gets the plain file that stands for it.
constexpr Condition MayOpenNode(uint32_t flags) {
  return {flags, O_RDWR | O_CREAT | O_DIRECTORY, O_RDWR};
}

// What leads to the driver.
std::vector<seccomp::Rule> DeviceRules() {
  constexpr Condition kMayBeNode = Not(Is(5, kPlainPathMark));
  constexpr Condition kIsPlainFile = {4, kMarkBits, kPlainFileMark};
  std::vector<seccomp::Rule> rules = {
      {SYS_openat, kNotify, {MayOpenNode(2), kMayBeNode}},
      {SYS_open, kNotify, {MayOpenNode(1), kMayBeNode}},
      {SYS_newfstatat, kNotify, {HasNone(3, AT_EMPTY_PATH), kMayBeNode}},
      {__NR_statx, kNotify, {HasNone(2, AT_EMPTY_PATH), kMayBeNode}},
      {SYS_stat, kNotify},
      {SYS_lstat, kNotify},

      // NVIDIA's libraries make only shared mappings of their files. The mark is believed where
      // UVM, which maps only writable pages at the address of their offset, would refuse the call.
      {SYS_mmap, kAllow, {kIsPlainFile, HasNone(2, PROT_WRITE)}},
      {SYS_mmap, kAllow, {kIsPlainFile, IsZero(5), Not(IsZero(0)), HasAll(3, MAP_FIXED)}},
      {SYS_mmap, kAllow, {kIsPlainFile, IsZero(5), HasNone(3, MAP_FIXED | kMapFixedNoReplace)}},
      {SYS_mmap, kNotify, {{3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED}}},
      {SYS_mremap, kNotify, {{5, UINT64_MAX, kLibraryMark}}},

      {SYS_sendmsg, kNotify},
      {SYS_sendmmsg, kNotify},

      // A later filter's listener would hear of a trapped call first, and could let it through.
      {SYS_seccomp, Fail(EBUSY), {HasAll(1, SECCOMP_FILTER_FLAG_NEW_LISTENER)}},
  };
  for (const uint32_t request : kPlainIoctls)
    rules.push_back({SYS_ioctl, kAllow, {Is(1, request)}});
  rules.push_back({SYS_ioctl, kNotify});
  // No filter sees io_uring's calls.
  for (const uint32_t call : {__NR_io_uring_setup, __NR_io_uring_enter, __NR_io_uring_register}) {
    rules.push_back({call, Fail(ENOSYS)});
  }
  return rules;
}

// The rest is for its own profile to decide. An exec tells where the runtime ends.
seccomp::Policy ContainerPolicy() {
  std::vector<seccomp::Rule> rules = DeviceRules();
  rules.insert(rules.end(), {{SYS_execve, kNotify}, {SYS_execveat, kNotify}});
  return {std::move(rules), kAllow};
}

seccomp::Policy SandboxPolicy() {
  std::vector<seccomp::Rule> rules = DeviceRules();
  rules.insert(rules.end(),
               {
                   {SYS_connect, kNotify},
                   {SYS_sendto, kNotify, {Not(Is(5, 0))}},

                   // These reach the caller's process group, which has members outside.
                   {SYS_kill, kNotify, {Is(0, 0)}},
                   {SYS_setpriority, Fail(EPERM), {Not(Is(0, 0))}},
                   {SYS_ioprio_set, Fail(EPERM), {Not(Is(0, 1))}},
               });
  // Outside, such a file would run with the rights of whoever started the sandbox.
  constexpr uint32_t kFchmodat2 = 452;
  for (const uint32_t bit : {S_ISUID, S_ISGID}) {
    for (const uint32_t call : {SYS_chmod, SYS_fchmod, SYS_creat, SYS_mknod}) {
      rules.push_back({call, Fail(EPERM), {HasAll(1, bit)}});
    }
    for (const uint32_t call : {uint32_t{SYS_fchmodat}, kFchmodat2, uint32_t{SYS_mknodat}}) {
      rules.push_back({call, Fail(EPERM), {HasAll(2, bit)}});
    }
    for (const uint32_t makes : {O_CREAT, O_TMPFILE}) {
      rules.push_back({SYS_open, Fail(EPERM), {HasAll(1, makes), HasAll(2, bit)}});
      rules.push_back({SYS_openat, Fail(EPERM), {HasAll(2, makes), HasAll(3, bit)}});
    }
  }
  for (const uint32_t call : {SYS_socket, SYS_socketpair}) {
    for (const uint32_t family : {AF_UNIX, AF_INET, AF_INET6, AF_NETLINK}) {
      rules.push_back({call, kAllow, {Is(0, family)}});
    }
    rules.push_back({call, Fail(EAFNOSUPPORT)});
  }
  // No filter sees openat2's mode; the others are not divided by namespace.
  for (const uint32_t call : {__NR_openat2, SYS_add_key, SYS_keyctl, SYS_request_key, SYS_bpf,
                              SYS_perf_event_open, SYS_userfaultfd, SYS_syslog}) {
    rules.push_back({call, Fail(ENOSYS)});
  }
  return {std::move(rules), kAllow};
}

}  // namespace

absl::StatusOr<Descriptor> InstallFilter(GuestKind kind) {
  Descriptor listener = seccomp::InstallWithListener(
      kind == GuestKind::kSandbox ? SandboxPolicy() : ContainerPolicy());
  if (listener.error() == 0) return listener;
  return absl::UnknownError(
      listener.error() == EBUSY
          ? "another program already answers this process's seccomp notifications"
          : "the kernel lacks seccomp notification with killable waits, from Linux 5.19: " +
                ErrorText(listener.error()));
}

}  // namespace gpukit::sandbox
