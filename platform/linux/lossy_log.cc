#include "platform/linux/lossy_log.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "platform/console.h"
#include "platform/file.h"

namespace gpukit {
namespace {

bool is_socket = false;
std::atomic<uint64_t> dropped = 0;

bool WriteIfRoom(std::string_view line) {
  if (is_socket) return send(STDERR_FILENO, line.data(), line.size(), MSG_DONTWAIT) > 0;
  // A pipe that polls writable takes PIPE_BUF bytes, even if it could not be opened anew.
  const std::string text =
      absl::StrCat(line.substr(0, line.size() - 1).substr(0, PIPE_BUF - 1), "\n");
  pollfd room = {STDERR_FILENO, POLLOUT};
  return poll(&room, 1, 0) == 1 && write(STDERR_FILENO, text.data(), text.size()) > 0;
}

void Write(std::string_view line) {
  if (const uint64_t count = dropped.exchange(0);
      count > 0 &&
      !WriteIfRoom(absl::StrCat("gpukit: ", count, " lines were lost, since the log was full\n"))) {
    dropped += count;
  }
  if (!WriteIfRoom(line)) ++dropped;
}

}  // namespace

void MakeLogLossy() {
  struct stat status = {};
  fstat(STDERR_FILENO, &status);
  is_socket = S_ISSOCK(status.st_mode);
  dropped = 0;
  // Opened anew, since O_NONBLOCK on the inherited file would reach its other writers.
  if (S_ISFIFO(status.st_mode) || isatty(STDERR_FILENO) != 0) {
    const Descriptor own(open("/proc/self/fd/2", O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (own.error() == 0) dup2(own.get(), STDERR_FILENO);
  }
  SetLogWriter(Write);
}

}  // namespace gpukit
