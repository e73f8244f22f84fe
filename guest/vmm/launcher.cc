#include "guest/vmm/launcher.h"

#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "guest/vmm/relay.h"
#include "platform/console.h"
#include "platform/linux/thread.h"

namespace gpukit::vmm {
namespace {

constexpr long kOptions =
    PTRACE_O_EXITKILL | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC | PTRACE_O_TRACECLONE;
constexpr long kForks = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK;

std::atomic<pid_t> signal_target = 0;

// The terminal's keys signal the VMM by themselves, but a hang-up reaches only a session's leader.
void ForwardSignals() {
  struct sigaction action = {};
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = [](int signal, siginfo_t* info, void* /*context*/) {
    const pid_t target = signal_target;
    if (target > 0 && (info->si_code <= 0 || signal == SIGHUP)) kill(target, signal);
  };
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
    sigaction(signal, &action, nullptr);
  }
}

int ExitStatus(int status) {
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

absl::Status CannotTrace(int error) {
  const std::string scope(
      absl::StripAsciiWhitespace(Directory("/proc/sys/kernel").Read("yama/ptrace_scope").text));
  std::string why = ErrorText(error);
  if (scope == "2") why = "kernel.yama.ptrace_scope is 2; set it to 1, or run as root";
  if (scope == "3") why = "kernel.yama.ptrace_scope is 3, which forbids ptrace until a reboot";
  return absl::PermissionDeniedError("cannot trace the VMM to give it a window: " + why);
}

absl::StatusOr<pid_t> StartTraced(const Boot& boot) {
  std::vector<std::string> words = boot.command;
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return absl::UnknownError("pipe: " + ErrorText(errno));
  const Descriptor awaited(ends[0]);
  const Descriptor traced(ends[1]);
  const pid_t child = fork();
  if (child < 0) return absl::UnknownError("fork: " + ErrorText(errno));
  if (child == 0) {
    close(traced.get());
    if (char byte = 0; read(awaited.get(), &byte, 1) != 1) _exit(1);
    execvp(argv.front(), argv.data());
    const int error = errno;
    Log(absl::StrCat("cannot run '", words.front(), "': ", ErrorText(error)));
    _exit(1);
  }
  if (ptrace(PTRACE_SEIZE, child, 0, kOptions | kForks) != 0) return CannotTrace(errno);
  if (write(traced.get(), "", 1) != 1) return absl::UnknownError("pipe: " + ErrorText(errno));
  return child;
}

class Launcher {
 public:
  Launcher(std::string broker, std::shared_ptr<Boot> boot, std::function<void()> on_ready,
           pid_t command)
      : broker_(std::move(broker)),
        boot_(std::move(boot)),
        on_ready_(std::move(on_ready)),
        command_(command) {}

  absl::StatusOr<int> Run() {
    signal_target = command_;
    int status = 0;
    for (pid_t thread = 0; (thread = waitpid(-1, &status, __WALL)) > 0;) {
      if (!WIFSTOPPED(status)) {
        OnEnd(thread, status);
      } else if (!failure_.ok()) {
        kill(thread, SIGKILL);
      } else if (failure_ = OnStop(thread, status); !failure_.ok()) {
        for (const pid_t traced : traced_) kill(traced, SIGKILL);
      }
    }
    if (!failure_.ok()) return failure_;
    return exit_status_;
  }

 private:
  bool IsPlacer(pid_t thread) const {
    return boot_->placer != nullptr && boot_->placer->process() == thread;
  }
  bool IsVmm(pid_t thread) const {
    return boot_->placer != nullptr && boot_->placer->vmm() == thread;
  }

  void OnEnd(pid_t thread, int status) {
    traced_.erase(thread);
    if (thread == signal_target) signal_target = 0;
    if (IsPlacer(thread)) {
      // If the VMM is ending by itself, this changes nothing, and its own status is reported.
      if (!vmm_ended_) kill(boot_->placer->vmm(), SIGKILL);
      placer_died_ = true;
    } else if (IsVmm(thread)) {
      vmm_ended_ = true;
      if (!placer_died_) kill(boot_->placer->process(), SIGKILL);
      exit_status_ = ExitStatus(status);
      if (placer_died_ && failure_.ok() && exit_status_ == 128 + SIGKILL) {
        Log("the placer has died, so the VM was killed: it could not have given the GPU's pages "
            "back");
      }
    } else if (boot_->returns ? status != 0 && !vmm_ended_ : thread == command_) {
      exit_status_ = ExitStatus(status);
    }
  }

  absl::Status OnStop(pid_t thread, int status) {
    traced_.insert(thread);
    const int event = status >> 16;
    const bool at_call = WSTOPSIG(status) == (SIGTRAP | 0x80);
    if (event == PTRACE_EVENT_EXEC && !boot_->done()) {
      if (absl::Status outcome = boot_->OnExec(thread); !outcome.ok()) return outcome;
      if (!boot_->forks) ptrace(PTRACE_SETOPTIONS, thread, 0, kOptions);
      if (boot_->returns) signal_target = thread;
    }
    if (std::optional<SystemCall> call =
            at_call && !boot_->done() ? SystemCall::At(thread) : std::nullopt) {
      absl::Status outcome = boot_->OnCall(*call);
      if (outcome.ok()) outcome = Proceed();
      if (!outcome.ok()) return outcome;
    }
    const long signal = event == 0 && !at_call ? WSTOPSIG(status) : 0;
    if (boot_->done() && !IsVmm(thread) && !IsPlacer(thread)) {
      traced_.erase(thread);
      ptrace(PTRACE_DETACH, thread, 0, signal);
    } else if (event == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP) {
      ptrace(PTRACE_LISTEN, thread, 0, 0);
    } else {
      ptrace(boot_->done() || IsPlacer(thread) ? PTRACE_CONT : PTRACE_SYSCALL, thread, 0, signal);
    }
    return absl::OkStatus();
  }

  absl::Status Proceed() {
    if (on_ready_ && (boot_->done() || boot_->awaits_requests()))
      std::exchange(on_ready_, nullptr)();
    if (!boot_->done()) return absl::OkStatus();
    const pid_t vmm = boot_->placer->vmm();
    signal_target = vmm;
    ptrace(PTRACE_SETOPTIONS, vmm, 0, PTRACE_O_EXITKILL | PTRACE_O_TRACEEXEC);
    for (const pid_t other : traced_) {
      if (other != vmm) ptrace(PTRACE_INTERRUPT, other, 0, 0);
    }
    return StartThread([broker = broker_, boot = boot_] {
      RelayPlacements(broker, boot->memory, *boot->placer);
    })
               ? absl::OkStatus()
               : absl::ResourceExhaustedError("the system has no thread for the guest's window");
  }

  const std::string broker_;
  const std::shared_ptr<Boot> boot_;
  std::function<void()> on_ready_;
  const pid_t command_;
  std::set<pid_t> traced_;
  absl::Status failure_;
  int exit_status_ = 0;
  bool vmm_ended_ = false;
  bool placer_died_ = false;
};

}  // namespace

absl::StatusOr<int> Launch(const std::string& broker, std::shared_ptr<Boot> boot,
                           std::function<void()> on_ready) {
  const absl::StatusOr<pid_t> command = StartTraced(*boot);
  if (!command.ok()) return command.status();
  ForwardSignals();
  return Launcher(broker, std::move(boot), std::move(on_ready), *command).Run();
}

int AwaitExit(pid_t child) {
  int status = 0;
  return waitpid(child, &status, 0) == child ? ExitStatus(status) : 1;
}

}  // namespace gpukit::vmm
