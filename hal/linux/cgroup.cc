#include "hal/linux/cgroup.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "hal/linux/attribute.h"

namespace gpukit {
namespace {

constexpr size_t kLongestPath = 4096;

// Runtimes name a container's cgroup by its id of 64 hexadecimal digits: "docker-ID.scope",
// "cri-containerd-ID.scope", "libpod-ID.scope", or the id alone. Kubernetes puts "podUID" above it,
// with underscores for dashes under systemd.
void FindContainer(Cgroups& cgroups) {
  constexpr size_t kUidSize = 36;
  for (const std::string_view part : absl::StrSplit(cgroups.path, '/')) {
    for (const std::string_view word : absl::StrSplit(part, absl::ByAnyChar("-.:"))) {
      if (word.size() == 64 && std::ranges::all_of(word, absl::ascii_isxdigit)) {
        cgroups.container_id = word;
      }
    }
    const size_t pod = part.rfind("pod");
    if (pod == std::string_view::npos) continue;
    std::string uid(part.substr(pod + 3, kUidSize));
    std::ranges::replace(uid, '_', '-');
    const auto in_uid = [](char c) { return c == '-' || absl::ascii_isxdigit(c); };
    if (uid.size() == kUidSize && std::ranges::all_of(uid, in_uid) &&
        std::ranges::count(uid, '-') == 4) {
      cgroups.pod_id = uid;
    }
  }
}

// A job is "/slurm[_NODE]/uid_N/job_N" on cgroup v1, and lies in "[NODE_]slurmstepd.scope" on v2
// (src/plugins/cgroup in Slurm's source).
std::string_view FindSlurmJob(std::string_view path) {
  std::string_view parent;
  std::string_view grandparent;
  for (const std::string_view part : absl::StrSplit(path, '/')) {
    if (part.starts_with("user@")) break;  // Below this, users choose the names.
    const bool holds_jobs = parent.ends_with("slurmstepd.scope") ||
                            (grandparent.starts_with("slurm") && NumberAfter(parent, "uid_"));
    if (holds_jobs && !SlurmJobNamed(part).empty()) {
      return path.substr(0, part.data() + part.size() - path.data());
    }
    grandparent = parent;
    parent = part;
  }
  return "";
}

}  // namespace

Cgroups ParseCgroups(std::string_view text) {
  Cgroups cgroups;
  // Lines read "0::/path" or "4:memory:/path". On a hybrid system the unified one may be just "/".
  for (const std::string_view line : Lines(text)) {
    const std::vector<std::string_view> parts = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (parts.size() != 3) continue;
    const std::string_view path = parts[2].substr(0, kLongestPath);
    if (cgroups.path.size() <= 1 || (parts[0] == "0" && path.size() > 1)) cgroups.path = path;
    if (cgroups.slurm_job.empty()) cgroups.slurm_job = FindSlurmJob(path);
  }
  FindContainer(cgroups);
  return cgroups;
}

std::string_view SlurmJobNamed(std::string_view folder) {
  if (NumberAfter(folder, "job_")) return folder.substr(4);
  // From Slurm 26.05 on: "s" and 13 digits of Crockford's base 32.
  const auto is_digit = [](char c) { return absl::ascii_isdigit(c) || absl::ascii_isupper(c); };
  const bool sluid =
      folder.size() == 14 && folder[0] == 's' && std::ranges::all_of(folder.substr(1), is_digit);
  return sluid ? folder : "";
}

}  // namespace gpukit
