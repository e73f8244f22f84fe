#include <windows.h>

#include "platform/output/error_terminal.h"

namespace gpukit {

std::optional<int> ErrorTerminalColumns() {
  CONSOLE_SCREEN_BUFFER_INFO info{};
  if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &info)) return std::nullopt;
  return info.srWindow.Right - info.srWindow.Left + 1;
}

}  // namespace gpukit
