#include "hal/windows/native/process_names.h"

#include <windows.h>
// The rest need windows.h first.
#include <tlhelp32.h>

#include "hal/windows/native/wide.h"

namespace gpukit::windows::native {
namespace {

std::map<uint32_t, std::string> ListProcesses() {
  std::map<uint32_t, std::string> names;
  const HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  if (snapshot == INVALID_HANDLE_VALUE) return names;
  PROCESSENTRY32W entry = {.dwSize = sizeof entry};
  for (BOOL more = Process32FirstW(snapshot, &entry); more;
       more = Process32NextW(snapshot, &entry)) {
    names[entry.th32ProcessID] = Narrow(entry.szExeFile);
  }
  CloseHandle(snapshot);
  return names;
}

}  // namespace

std::string ProcessNames::Find(uint32_t pid) {
  const MutexLock lock(mutex_);
  if (std::chrono::steady_clock::now() >= expiry_) {
    names_ = ListProcesses();
    expiry_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(250);
  }
  const auto found = names_.find(pid);
  return found == names_.end() ? "" : found->second;
}

}  // namespace gpukit::windows::native
