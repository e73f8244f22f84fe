#include "guest/sandbox/sandbox.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "guest/sandbox/dispatcher.h"
#include "guest/sandbox/init.h"
#include "guest/sandbox/nodes.h"
#include "platform/file.h"
#include "platform/kernel.h"

namespace gpukit::sandbox {
namespace {

// These are about the launcher itself, or stop and continue the whole job.
constexpr int kOwnSignals[] = {SIGABRT, SIGBUS, SIGCHLD, SIGCONT, SIGFPE,  SIGILL,  SIGPIPE,
                               SIGSEGV, SIGSYS, SIGTRAP, SIGTSTP, SIGTTIN, SIGTTOU, SIGXFSZ};

std::atomic<int> init_socket = -1;

void Forward(int signal) {
  const int saved = errno;
  Send(init_socket, {Message::Kind::kSignal, static_cast<uint64_t>(signal)});
  errno = saved;
}

void ForwardSignals(int socket) {
  init_socket = socket;
  struct sigaction action = {};
  action.sa_handler = Forward;
  action.sa_flags = SA_RESTART;
  for (int signal = 1; signal < NSIG; ++signal) {
    if (std::ranges::count(kOwnSignals, signal) == 0) sigaction(signal, &action, nullptr);
  }
}

// Empty, with errno set, if there is no such file.
std::string RealPath(const std::string& path) {
  std::array<char, PATH_MAX> buffer;
  return realpath(path.c_str(), buffer.data()) != nullptr ? buffer.data() : "";
}

// The folder is resolved, and not the name. Empty if there is none; exec then says why.
std::string FindProgram(const std::string& name) {
  if (const size_t slash = name.rfind('/'); slash != std::string::npos) {
    return RealPath(name.substr(0, slash + 1)) + name.substr(slash);
  }
  const char* search = std::getenv("PATH");
  for (const auto folder : absl::StrSplit(search != nullptr ? search : "/bin:/usr/bin", ':')) {
    const std::string path = absl::StrCat(folder.empty() ? "." : folder, "/", name);
    if (access(path.c_str(), X_OK) == 0) return FindProgram(path);
  }
  return "";
}

bool IsPlainFile(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

absl::StatusOr<MountPlan> PlanMounts(const Options& options) {
  MountPlan plan = {.working_folder = RealPath(".")};
  for (const std::string& bind : options.binds) {
    const std::string path = RealPath(bind);
    if (path.empty()) {
      return absl::InvalidArgumentError(absl::StrCat("--bind: '", bind, "': ", ErrorText(errno)));
    }
    if (path == "/" || path == "/dev" || (path + "/").starts_with("/proc/")) {
      return absl::InvalidArgumentError(
          absl::StrCat("--bind: '", bind, "' would undo the sandbox; name a folder below it"));
    }
    plan.binds.push_back(path);
  }
  const std::string program = FindProgram(options.command.front());
  // systemd-resolved keeps the resolver's file in /run.
  for (const std::string& path :
       {RealPath(program), program, options.host_network ? RealPath("/etc/resolv.conf") : ""}) {
    if (IsPlainFile(path)) plan.keep_visible.push_back(path);
  }
  return plan;
}

// The standard streams are passed on as they are, so none may be a way out.
absl::Status CheckStandardStreams() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    struct stat status = {};
    if (fstat(fd, &status) != 0) continue;
    bool way_out = S_ISDIR(status.st_mode) ||
                   (S_ISCHR(status.st_mode) && major(status.st_rdev) == kNvidiaMajor);
    if (S_ISSOCK(status.st_mode)) {
      int type = 0;
      socklen_t type_size = sizeof(type);
      sockaddr_storage peer = {};
      socklen_t peer_size = sizeof(peer);
      way_out = getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &type_size) != 0 ||
                type != SOCK_STREAM ||
                getpeername(fd, reinterpret_cast<sockaddr*>(&peer), &peer_size) != 0;
    }
    if (way_out) {
      return absl::InvalidArgumentError(absl::StrCat(
          "descriptor ", fd, " is a folder, a GPU or a socket that leads out of the sandbox"));
    }
  }
  return absl::OkStatus();
}

// False once init has gone.
bool Receive(int socket, Message& message, Descriptor& passed) {
  iovec data = {&message, sizeof(message)};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header = {};
  header.msg_iov = &data;
  header.msg_iovlen = 1;
  header.msg_control = control.data();
  header.msg_controllen = control.size();
  ssize_t size = 0;
  // A reset only says that init left an order unread; what it sent is still there.
  do {
    size = recvmsg(socket, &header, MSG_CMSG_CLOEXEC);
  } while (size < 0 && (errno == EINTR || errno == ECONNRESET));
  if (size != sizeof(message)) return false;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&header)) {
    int fd = -1;
    std::memcpy(&fd, CMSG_DATA(rights), sizeof(fd));
    passed = Descriptor(fd);
  }
  return true;
}

absl::StatusOr<int> Attend(pid_t init, const Descriptor& socket, const Options& options,
                           const std::shared_ptr<broker::Device>& device) {
  absl::StatusOr<int> result = absl::UnknownError("the sandbox was killed");
  Destinations::Sandbox sandbox = {init, options.host_network};
  std::shared_ptr<Dispatcher> dispatcher;
  Message message;
  for (Descriptor passed(-1); Receive(socket.get(), message, passed);) {
    if (message.kind == Message::Kind::kPrivateDisk) {
      sandbox.private_disks.push_back(message.value);
    } else if (message.kind == Message::Kind::kDiagnostics) {
      sandbox.diagnostics = std::move(passed);
    } else if (message.kind == Message::Kind::kListener) {
      dispatcher = std::make_shared<Dispatcher>(
          std::move(passed), init, device, std::move(sandbox), [](int signal) {
            Send(init_socket, {Message::Kind::kSignalGroup, static_cast<uint64_t>(signal)});
          });
      dispatcher->Start();
    } else if (message.kind == Message::Kind::kEnded) {
      result = static_cast<int>(message.value);
      break;
    } else {
      result = absl::UnknownError(message.text);
      break;
    }
  }
  init_socket = -1;
  kill(init, SIGKILL);
  while (waitpid(init, nullptr, __WALL) < 0 && errno == EINTR) {
  }
  if (dispatcher != nullptr) dispatcher->Finish();
  return result;
}

}  // namespace

absl::Status Check(const Options& options) {
  if (const std::string& name = options.command.front(); !IsPlainFile(FindProgram(name))) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot run '", name, "': there is no such file"));
  }
  const absl::Status streams = CheckStandardStreams();
  return streams.ok() ? PlanMounts(options).status() : streams;
}

absl::StatusOr<int> Run(const Options& options, std::shared_ptr<broker::Device> device) {
  if (absl::Status status = CheckStandardStreams(); !status.ok()) return status;
  if (!CanCompareFiles()) return absl::FailedPreconditionError(kCannotCompareFiles);
  absl::StatusOr<MountPlan> mounts = PlanMounts(options);
  if (!mounts.ok()) return mounts.status();

  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return absl::UnknownError("cannot create a socket: " + ErrorText(errno));
  }
  const Descriptor socket(ends[0]);
  InitPlan plan = {.options = options,
                   .mounts = *std::move(mounts),
                   .welcome = device->welcome(),
                   .uid = geteuid(),
                   .gid = getegid(),
                   .socket = ends[1]};

  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &plan.signal_mask);
  const long namespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC |
                          (options.host_network ? 0 : CLONE_NEWNET);
  const auto init = static_cast<pid_t>(syscall(SYS_clone, namespaces | SIGCHLD, 0, 0, 0, 0));
  if (init == 0) {
    close(socket.get());
    RunInit(plan);
  }
  const int clone_error = errno;
  close(plan.socket);
  if (init > 0) ForwardSignals(socket.get());
  sigprocmask(SIG_SETMASK, &plan.signal_mask, nullptr);
  if (init < 0) {
    return absl::UnknownError(absl::StrCat(
        "cannot create the sandbox's namespaces: ", ErrorText(clone_error),
        "; the kernel must allow unprivileged user namespaces (sysctl user.max_user_namespaces)"));
  }
  return Attend(init, socket, options, device);
}

}  // namespace gpukit::sandbox
