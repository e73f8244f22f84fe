#include "guest/sandbox/processes.h"

#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "guest/sandbox/proc_text.h"
#include "platform/file.h"

namespace gpukit::sandbox {
namespace {

constexpr size_t kMostListBytes = size_t{64} << 20;

}  // namespace

std::vector<pid_t> Descendants(pid_t ancestor) {
  std::vector<pid_t> found = {ancestor};
  for (size_t i = 0; i < found.size(); ++i) {
    const Directory threads(absl::StrCat("/proc/", found[i], "/task"));
    for (const Directory::Entry& thread : threads.List()) {
      const FileText children = threads.Read(thread.name + "/children", kMostListBytes);
      for (const pid_t child : PidsInChildren(children.text)) found.push_back(child);
    }
  }
  return found;
}

bool AnyDescriptor(pid_t init, const std::function<bool(pid_t process, int fd)>& holds) {
  for (const pid_t process : Descendants(init)) {
    for (const Directory::Entry& entry : Directory(absl::StrCat("/proc/", process, "/fd")).List()) {
      if (int fd = 0; absl::SimpleAtoi(entry.name, &fd) && holds(process, fd)) return true;
    }
  }
  return false;
}

}  // namespace gpukit::sandbox
