#include <windows.h>
// windows.h must come first.
#include <tlhelp32.h>

#include "platform/process/family.h"

namespace gpukit {

void AdoptOrphans() {}

std::optional<ProcessLink> ReadProcessLink(const std::string& /*root*/,
                                           std::optional<int64_t> pid) {
  const int64_t which = pid.value_or(GetCurrentProcessId());
  const HANDLE list = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  if (list == INVALID_HANDLE_VALUE) return std::nullopt;
  std::optional<ProcessLink> link;
  PROCESSENTRY32W entry = {.dwSize = sizeof(PROCESSENTRY32W)};
  for (BOOL more = Process32FirstW(list, &entry); more && !link;
       more = Process32NextW(list, &entry)) {
    if (entry.th32ProcessID == which) link = {which, entry.th32ParentProcessID};
  }
  CloseHandle(list);
  return link;
}

}  // namespace gpukit
