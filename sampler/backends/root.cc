#include "sampler/backends/root.h"

#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "platform/console.h"
#include "platform/file.h"
#include "platform/text.h"

namespace gpukit {
namespace {

bool IsRoot(const Directory& folder) { return folder.Has("sys/") || folder.Has("proc/"); }

// A folder that would do: one above `path`, one in it, or else the nearest name beside it.
std::string Suggestion(std::string path) {
  path.erase(path.find_last_not_of('/') + 1);
  if (const size_t inside = (path + "/").rfind("/sys/"); inside != std::string::npos) {
    const std::string above = inside == 0 ? "/" : path.substr(0, inside);
    if (IsRoot(Directory(above))) return above;
  }
  const std::string parent = path.substr(0, path.rfind('/') + 1);
  const std::string prefix = Directory(path).error() == 0 ? path + "/" : parent;
  const Directory folder(prefix.empty() ? "." : prefix);
  std::vector<std::string> roots;
  for (const Directory::Entry& entry : folder.List()) {
    if (entry.name != "proc" && IsRoot(folder.Open(entry.name))) roots.push_back(entry.name);
  }
  return roots.empty() ? "" : absl::StrCat(prefix, NearestName(path.substr(parent.size()), roots));
}

}  // namespace

absl::StatusOr<std::string> CheckRoot(const std::string& flag) {
  if (flag.empty()) return "/";
  const Directory root(flag);
  if (IsRoot(root)) return flag;
  const std::string problem =
      root.error() != 0
          ? absl::StrCat("--root: cannot open '", flag, "': ", ErrorText(root.error()))
          : absl::StrCat("--root: '", flag, "' has neither a sys nor a proc folder");
  // An empty folder may be a mount point that is filled later.
  if (root.error() == 0 && root.List().empty() && flag.find("/sys") == std::string::npos) {
    Log(problem);
    return flag;
  }
  const std::string better = Suggestion(flag);
  return absl::InvalidArgumentError(
      better.empty() ? problem : absl::StrCat(problem, "; did you mean '", better, "'?"));
}

}  // namespace gpukit
