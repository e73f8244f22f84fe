#include "guest/sandbox/sandbox.h"

#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "guest/sandbox/dispatcher.h"
#include "guest/sandbox/environment.h"
#include "guest/sandbox/hints.h"
#include "guest/sandbox/inherited.h"
#include "guest/sandbox/init.h"
#include "guest/sandbox/installation.h"
#include "platform/console.h"
#include "platform/file.h"
#include "platform/kernel.h"
#include "platform/linux/lossy_log.h"
#include "platform/linux/privileges.h"
#include "platform/mutex.h"
#include "platform/unix_socket/unix_socket.h"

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

// False once init has gone.
bool Receive(int socket, Message& message, Descriptor& passed) {
  std::vector<Descriptor> beside;
  const auto receive = [&] {
    return ReceiveAll(socket, &message, sizeof(message), std::nullopt, &beside);
  };
  int error = receive();
  // A reset may only say that init left an order unread; what it sent is still there.
  if (error == ECONNRESET) error = receive();
  if (!beside.empty()) passed = std::move(beside.front());
  return error == 0;
}

// Why the launcher has ended the job, if it has.
class Verdict {
 public:
  explicit Verdict(pid_t init) : init_(static_cast<int>(syscall(__NR_pidfd_open, init, 0))) {}

  void End(const std::string& why) {
    const MutexLock lock(mutex_);
    if (why_.empty()) why_ = why;
    syscall(__NR_pidfd_send_signal, init_.get(), SIGKILL, nullptr, 0);
  }

  std::string why() {
    const MutexLock lock(mutex_);
    return why_;
  }

 private:
  const Descriptor init_;
  Mutex mutex_;
  std::string why_ GUARDED_BY(mutex_);
};

absl::StatusOr<int> Attend(pid_t init, const Descriptor& socket, const InitPlan& plan,
                           const std::shared_ptr<broker::Device>& device) {
  absl::StatusOr<int> result = absl::UnknownError("the sandbox was killed");
  const auto verdict = std::make_shared<Verdict>(init);
  const Dispatcher::Actions actions = {
      [](int signal) {
        Send(init_socket, {Message::Kind::kSignalGroup, static_cast<uint64_t>(signal)});
      },
      [verdict](const std::string& why) { verdict->End(why); }};
  Destinations::Sandbox sandbox = {plan.options.host_network};
  std::shared_ptr<Dispatcher> dispatcher;
  std::array<pollfd, 3> waits = {{{-1}, {-1}, {socket.get(), POLLIN}}};
  while (true) {
    if (poll(waits.data(), waits.size(), -1) < 0) continue;
    if (dispatcher != nullptr) dispatcher->Step({waits[0], waits[1]});
    if (waits[2].revents == 0) continue;
    Message message;
    Descriptor passed(-1);
    if (!Receive(socket.get(), message, passed)) break;
    if (message.kind == Message::Kind::kPrivateDisk) {
      sandbox.private_disk = message.value;
    } else if (message.kind == Message::Kind::kDiagnostics) {
      sandbox.diagnostics = std::move(passed);
    } else if (message.kind == Message::Kind::kListener) {
      dispatcher = std::make_shared<Dispatcher>(device, std::exchange(sandbox, {}), actions);
      dispatcher->processes().Add(init);
      waits[0] = dispatcher->Listen(std::move(passed));
      waits[1] = dispatcher->StartChores();
    } else {
      result = absl::UnknownError(message.text);
      if (message.kind == Message::Kind::kEnded) result = static_cast<int>(message.value);
      break;
    }
  }
  init_socket = -1;
  kill(init, SIGKILL);
  while (waitpid(init, nullptr, __WALL) < 0 && errno == EINTR) {
  }
  if (dispatcher == nullptr) return result;
  dispatcher->Finish();
  if (const std::string why = verdict->why(); !why.empty()) {
    Log("the job was ended: " + why);
    return (128 + SIGKILL) << 8;
  }
  if (result.ok() && WIFEXITED(*result) && WEXITSTATUS(*result) != 0) {
    const std::string hint =
        HintAfterFailure(plan.view, plan.options.command, dispatcher->Misses());
    if (!hint.empty()) Log(hint);
  }
  return result;
}

absl::StatusOr<InitPlan> Plan(const Options& options) {
  if (absl::Status status = CheckStandardStreams(); !status.ok()) return status;
  if (options.host_network && !options.published.empty()) {
    return absl::InvalidArgumentError(
        "--publish does not go with --network host, whose ports are the host's");
  }
  absl::StatusOr<View> view = PlanView(options);
  if (!view.ok()) return view.status();
  auto environment = PlanEnvironment(options, *view);
  if (!environment.ok()) return environment.status();
  InitPlan plan = {.options = options,
                   .view = *std::move(view),
                   .environment = *std::move(environment),
                   .uid = geteuid(),
                   .gid = getegid()};
  for (const std::string& text : options.published) {
    absl::StatusOr<PublishedPort> port = Publish(text);
    if (!port.ok()) return port.status();
    plan.ports.push_back(*std::move(port));
  }
  return plan;
}

}  // namespace

absl::Status Check(const Options& options) {
  if (const std::string& name = options.command.front();
      FindProgram(name, SearchPath(options)).empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot run '", name, "': there is no such file"));
  }
  return Plan(options).status();
}

absl::StatusOr<int> Run(const Options& options, std::shared_ptr<broker::Device> device) {
  if (!CanCompareFiles()) return absl::FailedPreconditionError(kCannotCompareFiles);
  absl::StatusOr<InitPlan> plan = Plan(options);
  if (!plan.ok()) return plan.status();
  plan->system = HideSystemSecrets(plan->view);
  plan->welcome = device->welcome();

  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return absl::UnknownError("cannot create a socket: " + ErrorText(errno));
  }
  const Descriptor socket(ends[0]);
  plan->socket = ends[1];

  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &plan->signal_mask);
  const long namespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC |
                          (options.host_network ? 0 : CLONE_NEWNET);
  const auto init = static_cast<pid_t>(syscall(SYS_clone, namespaces | SIGCHLD, 0, 0, 0, 0));
  if (init == 0) {
    close(socket.get());
    RunInit(*plan);
  }
  const int clone_error = errno;
  close(plan->socket);
  plan->system.clear();
  plan->ports.clear();
  if (init > 0) ForwardSignals(socket.get());
  sigprocmask(SIG_SETMASK, &plan->signal_mask, nullptr);
  if (init < 0) {
    return absl::UnknownError(
        absl::StrCat("cannot create the sandbox's namespaces: ", ErrorText(clone_error),
                     clone_error == EAGAIN ? "; the limit on processes is reached"
                                           : "; the kernel must allow unprivileged user namespaces "
                                             "(sysctl user.max_user_namespaces)"));
  }
  RaiseFileLimit();
  MakeLogLossy();
  return Attend(init, socket, *plan, device);
}

}  // namespace gpukit::sandbox
