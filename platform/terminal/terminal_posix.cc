#include <signal.h>
#include <termios.h>
#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <string_view>

#include "absl/strings/match.h"
#include "platform/terminal/terminal.h"

namespace gpukit {
namespace {

// SIGINT, SIGTERM and SIGHUP ask for an orderly stop instead: see CatchStopSignals.
constexpr int kFatalSignals[] = {SIGQUIT, SIGABRT, SIGSEGV, SIGBUS,  SIGILL, SIGFPE,
                                 SIGTRAP, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};

termios saved_modes;
struct sigaction saved_actions[std::size(kFatalSignals)];

void RestoreActions() {
  for (size_t i = 0; i < std::size(kFatalSignals); ++i) {
    sigaction(kFatalSignals[i], &saved_actions[i], nullptr);
  }
}

void OnFatalSignal(int signal) {
  // Plain text, line wrap, a visible cursor, the main screen.
  constexpr std::string_view kReset = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
  [[maybe_unused]] const ssize_t written = write(STDOUT_FILENO, kReset.data(), kReset.size());
  tcsetattr(STDIN_FILENO, TCSANOW, &saved_modes);
  RestoreActions();
  raise(signal);
}

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

bool HasTerminal() {
  return isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1 && Variable("TERM") != "dumb";
}

bool TerminalShowsUnicode() {
  // The fonts of Linux's console lack the eighth blocks.
  if (Variable("TERM") == "linux" || Variable("TERM").starts_with("vt")) return false;
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const std::string_view locale = Variable(name);
    if (locale.empty()) continue;
    return absl::StrContainsIgnoreCase(locale, "utf-8") ||
           absl::StrContainsIgnoreCase(locale, "utf8");
  }
  return false;
}

TerminalRescue::TerminalRescue() {
  tcgetattr(STDIN_FILENO, &saved_modes);
  struct sigaction action = {};
  action.sa_handler = OnFatalSignal;
  for (size_t i = 0; i < std::size(kFatalSignals); ++i) {
    sigaction(kFatalSignals[i], nullptr, &saved_actions[i]);
    if (saved_actions[i].sa_handler != SIG_IGN) sigaction(kFatalSignals[i], &action, nullptr);
  }
  // A peer that closes its socket is no reason to end.
  signal(SIGPIPE, SIG_IGN);
}

TerminalRescue::~TerminalRescue() { RestoreActions(); }

}  // namespace gpukit
