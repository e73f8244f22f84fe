#include <sys/ioctl.h>
#include <unistd.h>

#include "platform/output/error_terminal.h"

namespace gpukit {

std::optional<int> ErrorTerminalColumns() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace gpukit
