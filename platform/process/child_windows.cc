#include <windows.h>

#include <cstddef>
#include <string_view>
#include <system_error>

#include "absl/status/status.h"
#include "platform/process/child.h"

namespace gpukit {
namespace {

// As the C runtime splits a command line: backslashes are doubled only before a quote.
std::string Quoted(std::string_view word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string_view::npos) {
    return std::string(word);
  }
  std::string out = "\"";
  size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') out.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    out += c;
  }
  return out.append(backslashes, '\\') + '"';
}

// The console sends Ctrl-C to the child as well.
BOOL WINAPI Survive(DWORD event) { return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT; }

}  // namespace

absl::StatusOr<int> RunChild(std::vector<std::string> command) {
  std::string line;
  for (const std::string& word : command) line += (line.empty() ? "" : " ") + Quoted(word);
  SetConsoleCtrlHandler(Survive, TRUE);
  STARTUPINFOA startup = {.cb = sizeof(STARTUPINFOA),
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION process = {};
  if (!CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup,
                      &process)) {
    const DWORD error = GetLastError();
    const bool missing = error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND;
    std::string reason = std::system_category().message(static_cast<int>(error));
    reason.erase(reason.find_last_not_of(" \r\n") + 1);
    return absl::Status(missing ? absl::StatusCode::kNotFound : absl::StatusCode::kUnknown,
                        "cannot run " + command[0] + ": " + reason);
  }
  DWORD status = 1;
  WaitForSingleObject(process.hProcess, INFINITE);
  GetExitCodeProcess(process.hProcess, &status);
  CloseHandle(process.hThread);
  CloseHandle(process.hProcess);
  return static_cast<int>(status);
}

}  // namespace gpukit
