#include "guest/sandbox/hints.h"

#include <unistd.h>

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace gpukit::sandbox {
namespace {

std::string HintAbout(const View& view, const Miss& miss) {
  const std::string real = Resolve(miss.path);
  if (miss.for_writing) {
    const std::string folder = real.empty() ? Resolve(FolderOf(miss.path)) : FolderOf(real);
    if (folder.size() <= 1 || access(folder.c_str(), W_OK) != 0) return "";
    const View::Kind kind = view.At(folder);
    if (kind == View::Kind::kWritable || Within(folder, "/proc") || Within(folder, "/dev"))
      return "";
    return absl::StrCat("the sandbox does not let the program write in ", folder, "; --bind ",
                        folder, " does");
  }
  if (real.empty() || Within(real, "/proc") || Within(real, "/dev") ||
      access(real.c_str(), R_OK) != 0) {
    return "";
  }
  const auto holds = [&](const std::string& masked) { return Within(real, masked); };
  const auto lies_within = [&](const auto& mount) { return Within(mount.first, real); };
  if ((view.Shows(real) && std::ranges::none_of(view.masked, holds)) ||
      std::ranges::any_of(view.mounts, lies_within)) {
    return "";
  }
  return absl::StrCat("the sandbox hides ", real, "; --ro-bind ", real, " shows it");
}

// Programs look for these on the off chance.
bool IsOftenTried(const std::string& path) {
  return absl::StrContains(path, "__pycache__") || absl::StrContains(path, "/.local/lib/") ||
         absl::StrContains(path, "/.bash") || path.ends_with("/.profile") ||
         path.starts_with("/var/") || path.starts_with("/run/");
}

}  // namespace

std::string HintAfterFailure(const View& view, std::span<const std::string> command,
                             std::span<const Miss> misses) {
  std::vector<Miss> suspects;
  for (const std::string& word : command.subspan(1)) {
    suspects.push_back({word.starts_with('-') ? word.substr(word.find('=') + 1) : word});
  }
  for (const Miss& miss : misses) {
    if (!IsOftenTried(miss.path)) suspects.push_back(miss);
  }
  for (const Miss& suspect : suspects) {
    if (std::string hint = HintAbout(view, suspect); !hint.empty()) return hint;
  }
  return "";
}

}  // namespace gpukit::sandbox
