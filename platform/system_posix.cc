#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdlib>

#include "platform/system.h"

namespace gpukit {
namespace {

// The handler writes to a pipe that nobody drains, which wakes every sleeper on every thread.
std::atomic<int> stop_reader = -1;
std::atomic<int> stop_writer = -1;

void OnStopSignal(int /*signal*/) {
  const int saved = errno;
  [[maybe_unused]] const ssize_t written = write(stop_writer, "x", 1);
  errno = saved;
}

}  // namespace

std::string HostName() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

void PrepareConsole() {}

std::optional<int> TerminalColumns() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col > 0 ? size.ws_col : 80;
}

void CatchStopSignals() {
  std::array<int, 2> ends{};
  if (stop_reader >= 0 || pipe(ends.data()) != 0) return;
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  fcntl(ends[1], F_SETFL, O_NONBLOCK);
  stop_reader = ends[0];
  stop_writer = ends[1];

  struct sigaction action = {};
  action.sa_handler = OnStopSignal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before = {};
    sigaction(signal, nullptr, &before);
    const bool under_nohup = signal == SIGHUP && before.sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(signal, &action, nullptr);
  }
}

bool SleepUnlessStopped(std::chrono::nanoseconds duration) {
  using std::chrono::steady_clock;
  const auto deadline = steady_clock::now() + duration;
  do {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - steady_clock::now());
    pollfd stop = {.fd = stop_reader, .events = POLLIN};
    const auto timeout_ms = static_cast<int>(std::clamp<int64_t>(left.count(), 0, 3'600'000));
    if (poll(&stop, 1, timeout_ms) > 0) return false;
  } while (steady_clock::now() < deadline);
  return true;
}

void SetEnvironmentDefault(const char* name, const char* value) {
  setenv(name, value, /*replace=*/0);
}

}  // namespace gpukit
