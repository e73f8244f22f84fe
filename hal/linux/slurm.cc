#include "hal/linux/slurm.h"

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "hal/linux/attribute.h"
#include "hal/linux/cgroup.h"
#include "hal/linux/users.h"

namespace gpukit {
namespace {

constexpr char kCgroups[] = "sys/fs/cgroup";

// The paths of what lies in `folder` and has such a name.
std::vector<std::string> Below(const Directory& root, const std::string& folder,
                               std::string_view prefix, std::string_view suffix = "") {
  std::vector<std::string> paths;
  for (const Directory::Entry& entry : root.Open(folder).List()) {
    if (entry.name.starts_with(prefix) && entry.name.ends_with(suffix)) {
      paths.push_back(absl::StrCat(folder, "/", entry.name));
    }
  }
  return paths;
}

void AddPids(const Directory& root, const std::string& cgroup, std::vector<uint32_t>& pids) {
  const std::string text = root.Read(cgroup + "/cgroup.procs").text;
  for (const std::string_view line : Lines(text)) {
    if (const auto pid = NumberAfter(line, "")) pids.push_back(*pid);
  }
}

// `job` is a path from the root. Each step's daemon calls itself "slurmstepd: [JOB.STEP]".
std::string JobIdAt(const Directory& root, const std::string& job) {
  const std::string_view name = SlurmJobNamed(std::string_view(job).substr(job.rfind('/') + 1));
  if (!name.starts_with('s')) return std::string(name);
  for (const std::string& step : Below(root, job, "step_")) {
    std::vector<uint32_t> daemons;
    AddPids(root, step + "/slurm", daemons);
    for (const uint32_t pid : daemons) {
      const std::string title = root.Read(absl::StrCat("proc/", pid, "/cmdline"), 64).text;
      const std::string_view number = std::string_view(title).substr(0, title.find('.'));
      if (const auto id = NumberAfter(number, "slurmstepd: [")) return absl::StrCat(*id);
    }
  }
  return std::string(name);
}

// The folders that hold jobs' cgroups. Unset where Slurm has made none.
std::optional<std::vector<std::string>> FindJobFolders(const Directory& root) {
  std::vector<std::string> folders =
      Below(root, absl::StrCat(kCgroups, "/system.slice"), "", "slurmstepd.scope");
  bool found = !folders.empty();
  // On cgroup v1, proctrack/cgroup uses the first and task/cgroup the second.
  for (const char* hierarchy : {"/freezer", "/devices"}) {
    if (!folders.empty()) break;
    for (const std::string& top : Below(root, absl::StrCat(kCgroups, hierarchy), "slurm")) {
      found = true;
      for (const std::string& user : Below(root, top, "uid_")) folders.push_back(user);
    }
  }
  return found ? std::optional(folders) : std::nullopt;
}

struct Job {
  std::set<uint32_t> gpus;
  std::optional<uint32_t> uid;
  bool hidden = false;  // A process's environment may not be read.
};

// Whether the process has said which GPUs it was given.
bool AskProcess(const Directory& root, uint32_t pid, Job& job) {
  constexpr size_t kLongestEnvironment = 1 << 20;
  constexpr size_t kMostGpus = 1024;
  const Directory process = root.Open(absl::StrCat("proc/", pid));
  const FileText environment = process.Read("environ", kLongestEnvironment);
  job.hidden |= environment.error == EACCES || environment.error == EPERM;
  bool answered = false;
  for (std::string_view entry : absl::StrSplit(environment.text, '\0')) {
    if (!absl::ConsumePrefix(&entry, "SLURM_JOB_GPUS=") &&
        !absl::ConsumePrefix(&entry, "SLURM_STEP_GPUS=")) {
      continue;
    }
    answered = true;
    for (const std::string_view word : absl::StrSplit(entry, ',')) {
      if (const auto gpu = NumberAfter(word, ""); gpu && *gpu < kMostGpus) job.gpus.insert(*gpu);
    }
  }
  if (answered && !job.uid) job.uid = UidOf(process);
  return answered;
}

void AskStep(const Directory& root, const std::string& step, Job& job) {
  constexpr size_t kMostAsked = 8;
  std::vector<uint32_t> pids;
  for (const std::string& task : Below(root, step + "/user", "task_")) {
    if (pids.size() < kMostAsked) AddPids(root, task, pids);
  }
  AddPids(root, step, pids);
  for (size_t i = 0; i < pids.size() && i < kMostAsked; ++i) {
    if (AskProcess(root, pids[i], job)) return;
  }
}

}  // namespace

std::string SlurmJobId(const Directory& root, const std::string& cgroup) {
  // Seen from a cgroup namespace, a path first climbs out of that.
  std::string_view path = cgroup;
  while (path.starts_with("/../")) path.remove_prefix(3);
  return JobIdAt(root, absl::StrCat(kCgroups, path));
}

absl::StatusOr<std::vector<Claim>> ListSlurmClaims(const Directory& root) {
  const std::optional<std::vector<std::string>> folders = FindJobFolders(root);
  if (!folders) return absl::NotFoundError("Slurm has no cgroup here");
  std::map<std::string, Job> jobs;
  for (const std::string& folder : *folders) {
    for (const std::string& path : Below(root, folder, "")) {
      const std::string id = JobIdAt(root, path);
      if (id.empty()) continue;
      for (const std::string& step : Below(root, path, "step_")) AskStep(root, step, jobs[id]);
    }
  }
  std::vector<Claim> claims;
  for (const auto& [id, job] : jobs) {
    if (job.gpus.empty() && job.hidden) {
      return absl::PermissionDeniedError(
          absl::StrCat("only root can see which GPUs Slurm has given to job ", id));
    }
    for (const uint32_t gpu : job.gpus) {
      claims.push_back(
          {absl::StrCat(gpu), {.workload = {.job = id}, .uid = job.uid, .resource = "gres/gpu"}});
    }
  }
  return claims;
}

}  // namespace gpukit
