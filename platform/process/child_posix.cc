#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "absl/status/status.h"
#include "platform/process/child.h"
#include "platform/process/family.h"

extern char** environ;

namespace gpukit {
namespace {

std::atomic<pid_t> child = 0;
std::atomic<int> early_signal = 0;  // One that came before the child's pid was known.

void PassOn(int signal, siginfo_t* info, void* /*context*/) {
  const int saved = errno;
  // A terminal sends these two to the child as well, and names no sender.
  const bool from_terminal = (signal == SIGINT || signal == SIGQUIT) && info->si_pid == 0;
  if (const pid_t pid = child; pid == 0) {
    early_signal = signal;
  } else if (pid > 0 && !from_terminal) {
    kill(pid, signal);
  }
  errno = saved;
}

void CatchSignals() {
  struct sigaction action = {};
  action.sa_sigaction = PassOn;
  action.sa_flags = SA_RESTART | SA_SIGINFO;
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2}) {
    struct sigaction before = {};
    sigaction(signal, nullptr, &before);
    // The child inherits what is ignored, as under nohup.
    if (before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  signal(SIGCHLD, SIG_DFL);  // If it were ignored, there would be no status to wait for.
}

}  // namespace

absl::StatusOr<int> RunChild(std::vector<std::string> command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  AdoptOrphans();
  CatchSignals();
  pid_t pid = 0;
  if (const int error = posix_spawnp(&pid, words[0], nullptr, nullptr, words.data(), environ)) {
    return absl::ErrnoToStatus(error, "cannot run " + command[0]);
  }
  child = pid;
  if (const int signal = early_signal) kill(pid, signal);

  int status = 0;
  for (pid_t ended = 0; ended != pid;) {
    ended = wait(&status);
    if (ended < 0 && errno != EINTR)
      return absl::ErrnoToStatus(errno, "cannot wait for " + command[0]);
  }
  child = -1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace gpukit
