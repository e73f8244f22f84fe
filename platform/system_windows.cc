#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "platform/system.h"

namespace gpukit {
namespace {

HANDLE StopEvent() {
  static const HANDLE event = CreateEventW(nullptr, /*bManualReset=*/TRUE, FALSE, nullptr);
  return event;
}

BOOL WINAPI OnConsoleEvent(DWORD /*event*/) { return SetEvent(StopEvent()); }

}  // namespace

std::string HostName() {
  std::array<char, 256> name{};
  DWORD size = name.size();
  return GetComputerNameExA(ComputerNameDnsHostname, name.data(), &size) ? name.data() : "";
}

void PrepareConsole() {
  _setmode(_fileno(stdout), _O_BINARY);
  const HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
  DWORD mode = 0;
  if (!GetConsoleMode(output, &mode)) return;
  SetConsoleOutputCP(CP_UTF8);
  SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

std::optional<int> TerminalColumns() {
  CONSOLE_SCREEN_BUFFER_INFO info{};
  if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &info)) return std::nullopt;
  return info.srWindow.Right - info.srWindow.Left + 1;
}

void CatchStopSignals() { SetConsoleCtrlHandler(OnConsoleEvent, TRUE); }

bool SleepUnlessStopped(std::chrono::nanoseconds duration) {
  const int64_t ms = std::chrono::ceil<std::chrono::milliseconds>(duration).count();
  const auto timeout = static_cast<DWORD>(std::clamp<int64_t>(ms, 0, INFINITE - 1));
  return WaitForSingleObject(StopEvent(), timeout) == WAIT_TIMEOUT;
}

// _putenv_s changes both the C library's copy and the process's own, which other DLLs read.
void SetEnvironmentDefault(const char* name, const char* value) {
  if (std::getenv(name) == nullptr) _putenv_s(name, value);
}

}  // namespace gpukit
