#include "hal/linux/process_info.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "hal/linux/attribute.h"
#include "hal/linux/cgroup.h"
#include "hal/linux/container_names.h"
#include "hal/linux/slurm.h"
#include "hal/linux/users.h"
#include "platform/file.h"

namespace gpukit {
namespace {

constexpr size_t kLongestName = 256;
constexpr size_t kLongestCommand = 4096;

ProcessInfo Describe(const std::string& root, int64_t pid, Users& users,
                     ContainerNames& containers) {
  const Directory process(absl::StrCat(root, "/proc/", pid));
  ProcessInfo info = {.pid = pid};

  const std::string comm = process.Read("comm", kLongestName).text;
  info.name = absl::StripSuffix(std::string_view(comm).substr(0, comm.find('\0')), "\n");
  info.command = process.Read("cmdline", kLongestCommand).text;
  const std::string program = info.command.substr(0, info.command.find('\0'));
  info.command.erase(info.command.find_last_not_of('\0') + 1);
  std::ranges::replace(info.command, '\0', ' ');
  // The kernel cuts names at 15 bytes.
  const std::string file_name = program.substr(program.rfind('/') + 1, kLongestName);
  if (info.name.empty() || (info.name.size() == 15 && file_name.starts_with(info.name))) {
    info.name = file_name.substr(0, file_name.find(' ', info.name.size()));
  }

  info.uid = UidOf(process);
  if (info.uid) info.user = users.Name(*info.uid);

  Cgroups cgroups = ParseCgroups(process.Read("cgroup").text);
  info.cgroup = std::move(cgroups.path);
  info.container_id = std::move(cgroups.container_id);
  info.pod_id = std::move(cgroups.pod_id);
  if (!info.container_id.empty()) info.workload = containers.Find(info.container_id);
  if (!cgroups.slurm_job.empty())
    info.workload.job = SlurmJobId(Directory(root), cgroups.slurm_job);
  return info;
}

}  // namespace

bool HasOwnPids(const Directory& proc) {
  constexpr std::string_view kHosts = "pid:[4026531836]";
  std::string space = proc.ReadLink("1/ns/pid");
  // With several ids, this process sees a /proc from further out.
  if (space.empty() && !absl::StrContains(LineAfter(proc.Read("self/status").text, "NSpid:"), '\t'))
    space = proc.ReadLink("self/ns/pid");
  return !space.empty() && space != kHosts;
}

ProcessLookup MakeNvidiaProcessLookup(const std::string& root) {
  return [root, lookup = MakeProcessLookup(root)](int64_t pid) {
    const Directory proc(root + "/proc");
    if (!HasOwnPids(proc)) return lookup(pid);
    const Directory fds = proc.Open(absl::StrCat(pid, "/fd"));
    const bool uses_gpu = std::ranges::any_of(fds.List(), [&](const Directory::Entry& fd) {
      const std::string target = fds.ReadLink(fd.name);
      return target.starts_with("/dev/nvidia") || target == "/dev/dxg";
    });
    return uses_gpu ? lookup(pid) : ProcessInfo{pid};
  };
}

ProcessLookup MakeProcessLookup(const std::string& root) {
  return [root, users = std::make_shared<Users>(root),
          containers = std::make_shared<ContainerNames>(root)](int64_t pid) {
    return Describe(root, pid, *users, *containers);
  };
}

}  // namespace gpukit
