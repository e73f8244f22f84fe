#include "guest/sandbox/init.h"

#include <fcntl.h>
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
#include <set>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "guest/sandbox/filter.h"
#include "guest/sandbox/inherited.h"
#include "platform/console.h"
#include "platform/file.h"
#include "platform/linux/landlock.h"
#include "platform/linux/privileges.h"
#include "platform/unix_socket/unix_socket.h"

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

void RaiseLoopback(const InitPlan& plan) {
  const Descriptor any(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq request = {};
  std::memcpy(request.ifr_name, "lo", 3);
  request.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING;
  Require(plan, ioctl(any.get(), SIOCSIFFLAGS, &request) == 0, "start the sandbox's loopback");
}

// A read-only mount does not keep a named pipe from being written, and /proc/self/fd leads past
// all.
void KeepToWritableFolders(const InitPlan& plan, std::vector<landlock::Grant> grants) {
  std::vector<Descriptor> folders;
  const auto grant = [&](const std::string& path, uint64_t rights) {
    grants.push_back({folders.emplace_back(open(path.c_str(), O_PATH | O_CLOEXEC)).get(), rights});
  };
  grant("/", landlock::kRead | LANDLOCK_ACCESS_FS_REFER);
  grant("/proc", landlock::kWrite);
  for (const auto& [path, kind] : plan.view.mounts) {
    if (kind == View::Kind::kScratch || kind == View::Kind::kWritable)
      grant(path, landlock::kWrite);
  }
  errno = landlock::Restrict(landlock::kRead | landlock::kWrite | LANDLOCK_ACCESS_FS_REFER, grants);
  Require(plan, errno == 0, "apply Landlock");
}

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// exec says ENOENT also of a program that is there.
std::string WhyNotRun(const std::string& program, int error) {
  if (error != ENOENT || program.find('/') == std::string::npos) return ErrorText(error);
  const std::string start = Directory(program.starts_with('/') ? "/" : ".").Read(program, 256).text;
  if (start.empty()) return ErrorText(error);
  if (!start.starts_with("#!")) return "its dynamic loader is missing";
  return absl::StrCat("the interpreter of '", start.substr(0, start.find('\n')), "' is missing");
}

[[noreturn]] void StartProgram(InitPlan& plan, const Inheritance& inheritance,
                               const Descriptor& for_listener) {
  std::vector<std::string>& words = plan.options.command;
  const std::vector<char*> argv = Pointers(words);
  std::vector<char*> variables = Pointers(plan.environment);
  environ = variables.data();
  if (!plan.options.trusted) KeepToWritableFolders(plan, inheritance.grants());
  {
    const absl::StatusOr<Descriptor> listener = InstallFilter(GuestKind::kSandbox);
    if (!listener.ok()) Fail(plan, listener.status().message());
    dup3(listener->get(), for_listener.get(), O_CLOEXEC);
  }
  sigprocmask(SIG_SETMASK, &plan.signal_mask, nullptr);
  execvp(argv.front(), argv.data());
  const int error = errno;
  Log(absl::StrCat("cannot run '", words.front(), "': ", WhyNotRun(words.front(), error)));
  _exit(error == ENOENT ? 127 : 126);
}

// Jupyter's kernels and others take a parent with the id 1 to mean that they are orphans, so the
// program has one of its own. That leaves the program's status for init to collect. Under the
// filter, sendmsg waits for the launcher, so the listener reaches init in a table of descriptors
// that all three share until the program's exec.
pid_t StartUnderParent(InitPlan& plan, const Inheritance& inheritance,
                       const Descriptor& for_listener) {
  // An ignored SIGCHLD would throw away the program's status.
  const auto inherited = signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> ends = {};
  Require(plan, pipe2(ends.data(), O_CLOEXEC) == 0, "start a process");
  const Descriptor from_parent(ends[0]);
  const Descriptor to_init(ends[1]);
  const long parent = syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);
  Require(plan, parent >= 0, "start a process");
  pid_t program = -1;
  if (parent > 0) {
    const Descriptor ended(static_cast<int>(syscall(__NR_pidfd_open, parent, 0)));
    std::array<pollfd, 2> waits = {{{from_parent.get(), POLLIN}, {ended.get(), POLLIN}}};
    while (poll(waits.data(), waits.size(), -1) < 0) {
    }
    if (waits[0].revents == 0 || read(from_parent.get(), &program, sizeof(program)) < 0) _exit(1);
    return program;
  }
  program = static_cast<pid_t>(syscall(SYS_clone, CLONE_FILES | CLONE_VFORK | SIGCHLD, 0, 0, 0, 0));
  Require(plan, program >= 0, "start a process");
  if (program == 0) {
    signal(SIGCHLD, inherited);
    StartProgram(plan, inheritance, for_listener);
  }
  siginfo_t ignored = {};
  if (write(to_init.get(), &program, sizeof(program)) > 0)
    waitid(P_PID, program, &ignored, WEXITED | WNOWAIT);
  _exit(0);
}

void StartRelay(InitPlan& plan) {
  if (plan.ports.empty()) return;
  const long relay = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
  Require(plan, relay >= 0, "start a process");
  if (relay == 0) Relay(plan.ports);
  plan.ports.clear();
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

[[noreturn]] void Supervise(const InitPlan& plan, const Inheritance& inheritance, pid_t program,
                            const Descriptor& children) {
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
      inheritance.PassBackOffsets();
      Send(plan.socket, {Message::Kind::kEnded, static_cast<uint64_t>(status)});
      _exit(0);
    }
  }
}

}  // namespace

void Send(int socket, const Message& message, int fd) {
  SendAll(socket, {reinterpret_cast<const uint8_t*>(&message), sizeof(message)},
          {&fd, fd < 0 ? 0U : 1U});
}

void RunInit(InitPlan& plan) {
  TakeOwnName();
  MapIds(plan);
  std::set<int> own = {plan.socket};
  for (const auto& [path, tree] : plan.system) own.insert(tree.get());
  for (const PublishedPort& port : plan.ports) own.insert(port.listener.get());
  Inheritance inheritance;
  absl::Status status = inheritance.Take(own);
  if (status.ok()) status = BuildFileSystem(plan.view, plan.system, plan.welcome);
  if (!status.ok()) Fail(plan, status.message());
  plan.system.clear();
  if (struct stat scratch = {}; stat("/dev", &scratch) == 0) {
    Send(plan.socket, {Message::Kind::kPrivateDisk, scratch.st_dev});
  }
  if (!plan.options.host_network) RaiseLoopback(plan);
  Send(plan.socket, {Message::Kind::kDiagnostics},
       Descriptor(socket(AF_NETLINK, SOCK_RAW, NETLINK_SOCK_DIAG)).get());
  // init and its helpers are not under the filter, so the guest must not be able to trace them.
  errno = DropPrivileges();
  Require(plan, errno == 0, "drop capabilities");
  StartRelay(plan);

  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  const Descriptor children(signalfd(-1, &child_signal, SFD_CLOEXEC | SFD_NONBLOCK));
  Descriptor listener(fcntl(children.get(), F_DUPFD_CLOEXEC, 0));
  Require(plan, listener.error() == 0, "start a process");
  const pid_t program = StartUnderParent(plan, inheritance, listener);
  Send(plan.socket, {Message::Kind::kListener}, listener.get());
  listener = Descriptor(-1);
  Supervise(plan, inheritance, program, children);
}

}  // namespace gpukit::sandbox
