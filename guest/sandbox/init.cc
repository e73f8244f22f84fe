#include "guest/sandbox/init.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/netlink.h>
#include <net/if.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "guest/sandbox/filter.h"
#include "guest/sandbox/pinning.h"
#include "platform/console.h"
#include "platform/file.h"

namespace gpukit::sandbox {
namespace {

[[noreturn]] void Fail(const InitPlan& plan, std::string_view why) {
  Message message = {Message::Kind::kFailure};
  why.copy(message.text, sizeof(message.text) - 1);
  Send(plan.socket, message);
  _exit(1);
}

void Require(const InitPlan& plan, bool done, std::string_view action) {
  if (!done) Fail(plan, absl::StrCat("cannot ", action, ": ", ErrorText(errno)));
}

// The guest keeps the user's ids.
void MapIds(const InitPlan& plan) {
  const auto put = [&](const char* path, const std::string& text) {
    const Descriptor file(open(path, O_WRONLY | O_CLOEXEC));
    Require(plan, file.error() == 0 && write(file.get(), text.data(), text.size()) > 0,
            "set up a user namespace; AppArmor or a container may forbid them");
  };
  put("/proc/self/setgroups", "deny");
  put("/proc/self/uid_map", absl::StrCat(plan.uid, " ", plan.uid, " 1"));
  put("/proc/self/gid_map", absl::StrCat(plan.gid, " ", plan.gid, " 1"));
}

// Only pipes and plain files are passed on: a folder or a socket would lead outside.
void CloseInheritedDescriptors(const InitPlan& plan) {
  const std::vector<Directory::Entry> entries = Directory("/proc/self/fd").List();
  Require(plan, !entries.empty(), "list /proc/self/fd");
  for (const Directory::Entry& entry : entries) {
    int fd = 0;
    struct stat status = {};
    if (!absl::SimpleAtoi(entry.name, &fd) || fd <= STDERR_FILENO || fd == plan.socket ||
        fstat(fd, &status) != 0) {
      continue;
    }
    const bool meant_for_the_program = (fcntl(fd, F_GETFD) & FD_CLOEXEC) == 0;
    if (!meant_for_the_program || (!S_ISFIFO(status.st_mode) && !S_ISREG(status.st_mode)))
      close(fd);
  }
}

void RaiseLoopback(const InitPlan& plan) {
  const Descriptor any(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq request = {};
  std::memcpy(request.ifr_name, "lo", 3);
  request.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING;
  Require(plan, ioctl(any.get(), SIOCSIFFLAGS, &request) == 0, "start the sandbox's loopback");
}

// With an empty bounding set, not even uid 0 regains any by exec.
void DropCapabilities(const InitPlan& plan) {
  for (int capability = 0; prctl(PR_CAPBSET_READ, capability, 0, 0, 0) >= 0; ++capability) {
    Require(plan, prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0, "drop capabilities");
  }
  __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, 2> none{};
  Require(plan, syscall(SYS_capset, &header, none.data()) == 0, "drop capabilities");
}

// exec says ENOENT also of a program that is there.
std::string WhyNotRun(const std::string& program, int error) {
  if (error != ENOENT || program.find('/') == std::string::npos) return ErrorText(error);
  const std::string start = Directory(program.starts_with('/') ? "/" : ".").Read(program, 256).text;
  if (start.empty()) return ErrorText(error);
  if (!start.starts_with("#!")) return "its dynamic loader is missing";
  return absl::StrCat("the interpreter of '", start.substr(0, start.find('\n')), "' is missing");
}

[[noreturn]] void StartProgram(const InitPlan& plan, const Descriptor& for_listener) {
  std::vector<std::string> words = plan.options.command;
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  // Last, since it makes its own system calls and so would hide a later library's ioctl.
  const char* const others = std::getenv("LD_PRELOAD");
  const std::string preloaded =
      others == nullptr ? kPinLibraryPath : absl::StrCat(others, " ", kPinLibraryPath);
  setenv("LD_PRELOAD", preloaded.c_str(), 1);
  {
    const absl::StatusOr<Descriptor> listener = InstallFilter();
    if (!listener.ok()) Fail(plan, listener.status().message());
    dup3(listener->get(), for_listener.get(), O_CLOEXEC);
  }
  sigprocmask(SIG_SETMASK, &plan.signal_mask, nullptr);
  execvp(argv.front(), argv.data());
  const int error = errno;
  Log(absl::StrCat("cannot run '", words.front(), "': ", WhyNotRun(words.front(), error)));
  _exit(error == ENOENT ? 127 : 126);
}

// A process group that lies outside the namespace has the number 0 here.
void SignalLaunchersGroup(int signal) {
  for (const Directory::Entry& entry : Directory("/proc").List()) {
    pid_t pid = 0;
    if (absl::SimpleAtoi(entry.name, &pid) && pid > 1 && getpgid(pid) == 0) kill(pid, signal);
  }
}

// init blocks all signals and is in the launcher's process group. So if it has `signal` too, from
// outside, that went to the whole group, and the program needs no second one.
bool WentToTheGroup(int signal, pid_t program) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  siginfo_t info = {};
  const timespec now = {};
  return sigtimedwait(&only, &info, &now) == signal && info.si_pid == 0 &&
         (info.si_code == SI_KERNEL || getpgid(program) == 0);
}

// Or pkill would signal it beside the launcher, which would look like a signal to the group.
void TakeOwnName() {
  constexpr std::string_view kName = "sandbox-init";
  prctl(PR_SET_NAME, kName.data(), 0, 0, 0);  // NOLINT(bugprone-suspicious-stringview-data-usage)
  const size_t size = Directory("/proc/self").Read("cmdline", size_t{16} << 20).text.size();
  std::memset(program_invocation_name, 0, size);
  if (size > kName.size()) kName.copy(program_invocation_name, kName.size());
}

[[noreturn]] void Supervise(const InitPlan& plan, pid_t program, const Descriptor& children) {
  std::array<pollfd, 2> waits = {{{plan.socket, POLLIN}, {children.get(), POLLIN}}};
  while (true) {
    if (poll(waits.data(), waits.size(), -1) < 0) continue;
    if (waits[0].revents != 0) {
      Message order;
      if (recv(plan.socket, &order, sizeof(order), 0) != sizeof(order)) _exit(1);
      const auto signal = static_cast<int>(order.value);
      if (order.kind == Message::Kind::kSignal) {
        if (!WentToTheGroup(signal, program)) kill(program, signal);
      } else {
        SignalLaunchersGroup(signal);
      }
    }
    signalfd_siginfo ignored = {};
    if (read(children.get(), &ignored, sizeof(ignored)) < 0) continue;
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG | __WALL)) > 0;) {
      if (ended != program) continue;
      Send(plan.socket, {Message::Kind::kEnded, static_cast<uint64_t>(status)});
      _exit(0);
    }
  }
}

}  // namespace

void Send(int socket, const Message& message, int fd) {
  iovec data = {const_cast<Message*>(&message), sizeof(message)};
  msghdr header = {};
  header.msg_iov = &data;
  header.msg_iovlen = 1;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  if (fd >= 0) {
    header.msg_control = control.data();
    header.msg_controllen = control.size();
    cmsghdr* rights = CMSG_FIRSTHDR(&header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof(int));
    std::memcpy(CMSG_DATA(rights), &fd, sizeof(fd));
  }
  sendmsg(socket, &header, MSG_NOSIGNAL);
}

void RunInit(const InitPlan& plan) {
  TakeOwnName();
  MapIds(plan);
  CloseInheritedDescriptors(plan);
  if (const absl::Status status = BuildFileSystem(plan.mounts, plan.welcome); !status.ok()) {
    Fail(plan, status.message());
  }
  for (const char* folder : kPrivateFolders) {
    struct stat status = {};
    if (stat(folder, &status) == 0) Send(plan.socket, {Message::Kind::kPrivateDisk, status.st_dev});
  }
  if (!plan.options.host_network) RaiseLoopback(plan);
  Send(plan.socket, {Message::Kind::kDiagnostics},
       Descriptor(socket(AF_NETLINK, SOCK_RAW, NETLINK_SOCK_DIAG)).get());
  DropCapabilities(plan);
  // init is not under the filter, so the guest must not be able to trace it.
  Require(plan, prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) == 0, "protect the sandbox's init");

  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  const Descriptor children(signalfd(-1, &child_signal, SFD_CLOEXEC | SFD_NONBLOCK));
  // An ignored SIGCHLD would throw away the program's status.
  const auto inherited = signal(SIGCHLD, SIG_DFL);
  // Under the filter, sendmsg waits for the launcher. So the child leaves its listener in a table
  // of descriptors that it shares with init, which waits until that ends with the child's exec.
  Descriptor listener(dup(children.get()));
  Require(plan, listener.error() == 0 && fcntl(listener.get(), F_SETFD, FD_CLOEXEC) == 0,
          "start a process");
  const auto program =
      static_cast<pid_t>(syscall(SYS_clone, CLONE_FILES | CLONE_VFORK | SIGCHLD, 0, 0, 0, 0));
  Require(plan, program >= 0, "start a process");
  if (program == 0) {
    signal(SIGCHLD, inherited);
    StartProgram(plan, listener);
  }
  Send(plan.socket, {Message::Kind::kListener}, listener.get());
  listener = Descriptor(-1);
  Supervise(plan, program, children);
}

}  // namespace gpukit::sandbox
