#include "guest/sandbox/filter.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "absl/status/status.h"
#include "guest/sandbox/linux_abi.h"
#include "guest/sandbox/preload/lending.h"

namespace gpukit::sandbox {
namespace {

using Code = std::vector<sock_filter>;

constexpr uint32_t kAllow = SECCOMP_RET_ALLOW;
constexpr uint32_t kTrap = abi::kReturnUserNotif;
constexpr uint32_t Fail(int error) { return SECCOMP_RET_ERRNO | error; }

Code Join(std::initializer_list<Code> parts) {
  Code code;
  for (const Code& part : parts) code.insert(code.end(), part.begin(), part.end());
  return code;
}

Code Load(uint32_t offset) { return {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)}; }
// The low half, which is all that the kernel reads of the arguments tested here.
Code LoadArgument(int index) { return Load(offsetof(seccomp_data, args) + 8 * index); }
Code Return(uint32_t action) { return {BPF_STMT(BPF_RET | BPF_K, action)}; }

// Runs `body`, which must return, if the loaded word is one of `values`.
Code When(std::initializer_list<uint32_t> values, const Code& body) {
  Code code;
  for (const uint32_t value : values) {
    const auto later = static_cast<uint8_t>(values.size() - code.size() - 1);
    const auto otherwise = static_cast<uint8_t>(later == 0 ? body.size() : 0);
    code.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, later, otherwise));
  }
  return Join({code, body});
}

// Exact values, since NVIDIA's driver ignores a request's type byte. Neither TIOCSTI nor TIOCLINUX
// is here: they would type into the user's shell.
Code IoctlRule() {
  return Join({
      LoadArgument(1),
      When({0x5401,     0x5402,     0x5403,     0x5404,      // TCGETS, TCSETS, TCSETSW, TCSETSF
            0x802c542a, 0x402c542b, 0x402c542c, 0x402c542d,  // Their termios2 forms
            0x5409,     0x540a,     0x540b,     0x540e,      // TCSBRK, TCXONC, TCFLSH, TIOCSCTTY
            0x540f,     0x5410,     0x5411,     0x5413,
            0x5414,  // TIOC[GS]PGRP, TIOCOUTQ, TIOC[GS]WINSZ
            0x541b,     0x5420,     0x5421,     0x5422,
            0x5429,                          // FIONREAD, TIOCPKT, FIONBIO, TIOCNOTTY, TIOCGSID
            0x5450,     0x5451,     0x5452,  // FIONCLEX, FIOCLEX, FIOASYNC
            0x80045430, 0x40045431, 0x5441,  // TIOCGPTN, TIOCSPTLCK, TIOCGPTPEER
            0x8905,     0x8910,     0x8912,     0x8913,
            0x8915,  // SIOCATMARK, SIOCGIF{NAME,CONF,FLAGS,ADDR}
            0x8919,     0x891b,     0x8921,     0x8927,
            0x8933,                               // SIOCGIF{BRDADDR,NETMASK,MTU,HWADDR,INDEX}
            0x80086601, 0xc020660b, 0x40049409},  // FS_IOC_GETFLAGS, FS_IOC_FIEMAP, FICLONE
           Return(kAllow)),
      Return(kTrap),
  });
}

Code SocketRule() {
  return Join({LoadArgument(0), When({AF_UNIX, AF_INET, AF_INET6, AF_NETLINK}, Return(kAllow)),
               Return(Fail(EAFNOSUPPORT))});
}

// Runs `body`, which must return, if the bits `mask` of an argument are `value`; else allows.
Code WhenBits(int argument, uint32_t mask, uint32_t value, const Code& body) {
  return Join({LoadArgument(argument),
               {BPF_STMT(BPF_ALU | BPF_AND | BPF_K, mask)},
               When({value}, body),
               Return(kAllow)});
}

Code PathRule() {
  return Join({LoadArgument(5), When({kPlainPathMark}, Return(kAllow)), Return(kTrap)});
}

// NVIDIA's libraries open their nodes to read and write, and few programs open anything else so.
// Any other open of a node gets the plain file that stands for it.
Code OpenRule(int flags) {
  return WhenBits(flags, O_RDWR | O_CREAT | O_DIRECTORY, O_RDWR, PathRule());
}

// Unless it is an fstat.
Code StatRule(int flags) { return WhenBits(flags, AT_EMPTY_PATH, 0, PathRule()); }

// Shared mappings of a file: the only kind that NVIDIA's libraries make, and that UVM takes.
Code MmapRule() { return WhenBits(3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED, Return(kTrap)); }

// A later filter's listener would hear of a trapped call first, and could let it through.
Code SeccompRule() {
  return WhenBits(1, abi::kFilterNewListener, abi::kFilterNewListener, Return(Fail(EBUSY)));
}

Code Program() {
  constexpr uint32_t kX32Bit = 0x40000000;
  return Join({
      Load(offsetof(seccomp_data, arch)),
      {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0)},
      Return(abi::kReturnKillProcess),
      Load(offsetof(seccomp_data, nr)),
      {BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, kX32Bit, 0, 1)},
      Return(abi::kReturnKillProcess),
      When({SYS_openat}, OpenRule(2)),
      When({SYS_newfstatat}, StatRule(3)),
      When({abi::kStatx}, StatRule(2)),
      When({SYS_open}, OpenRule(1)),
      When({abi::kOpenat2, SYS_stat, SYS_lstat, SYS_connect, SYS_sendmsg, SYS_sendmmsg},
           Return(kTrap)),
      When({SYS_sendto}, Join({LoadArgument(5), When({0}, Return(kAllow)), Return(kTrap)})),
      When({SYS_ioctl}, IoctlRule()),
      When({SYS_mmap}, MmapRule()),
      When({SYS_seccomp}, SeccompRule()),
      When({SYS_socket, SYS_socketpair}, SocketRule()),
      // These reach the caller's process group, which has members outside.
      When({SYS_kill}, Join({LoadArgument(0), When({0}, Return(kTrap)), Return(kAllow)})),
      When({SYS_setpriority},
           Join({LoadArgument(0), When({0}, Return(kAllow)), Return(Fail(EPERM))})),
      When({SYS_ioprio_set},
           Join({LoadArgument(0), When({1}, Return(kAllow)), Return(Fail(EPERM))})),
      // io_uring makes calls that no filter sees; the others are not divided by namespace.
      When({abi::kIoUringSetup, abi::kIoUringEnter, abi::kIoUringRegister, SYS_add_key, SYS_keyctl,
            SYS_request_key, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog},
           Return(Fail(ENOSYS))),
      Return(kAllow),
  });
}

}  // namespace

absl::StatusOr<Descriptor> InstallFilter() {
  Code code = Program();
  const sock_fprog program = {static_cast<uint16_t>(code.size()), code.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) {
    return absl::UnknownError("cannot set no_new_privs: " + ErrorText(errno));
  }
  // Without the second flag, a signal could make one ioctl run twice.
  Descriptor listener(
      static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                               abi::kFilterNewListener | abi::kFilterWaitKillableRecv, &program)));
  if (listener.error() == 0) return listener;
  return absl::UnknownError(
      listener.error() == EBUSY
          ? "another program already answers this process's seccomp notifications"
          : "the kernel lacks seccomp notification with killable waits, from Linux 5.19: " +
                ErrorText(listener.error()));
}

}  // namespace gpukit::sandbox
