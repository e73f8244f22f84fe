#include <windows.h>

#include <string_view>

#include "platform/terminal/terminal.h"

namespace gpukit {
namespace {

DWORD saved_input_mode = 0;
DWORD saved_output_mode = 0;
LPTOP_LEVEL_EXCEPTION_FILTER saved_filter = nullptr;

LONG WINAPI OnCrash(EXCEPTION_POINTERS* /*exception*/) {
  // Plain text, line wrap, a visible cursor, the main screen.
  constexpr std::string_view kReset = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
  DWORD written = 0;
  WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), kReset.data(), kReset.size(), &written, nullptr);
  SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), saved_input_mode);
  SetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), saved_output_mode);
  return EXCEPTION_CONTINUE_SEARCH;
}

}  // namespace

bool HasTerminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode) &&
         GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode);
}

bool TerminalShowsUnicode() { return true; }

TerminalRescue::TerminalRescue() {
  GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &saved_input_mode);
  GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &saved_output_mode);
  saved_filter = SetUnhandledExceptionFilter(OnCrash);
}

TerminalRescue::~TerminalRescue() { SetUnhandledExceptionFilter(saved_filter); }

}  // namespace gpukit
