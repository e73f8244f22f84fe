#include "policy/owners.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "absl/strings/str_cat.h"

namespace gpukit {
namespace {

std::string NameOrUid(const std::string& user, std::optional<uint32_t> uid) {
  return user.empty() && uid ? absl::StrCat(*uid) : user;
}

using Processes = std::vector<const Process*>;

std::optional<uint64_t> Sum(const Processes& processes, std::optional<uint64_t> Process::* bytes) {
  uint64_t sum = 0;
  for (const Process* process : processes) {
    const std::optional<uint64_t>& part = process->*bytes;
    if (!part) return std::nullopt;
    sum += std::min(*part, UINT64_MAX - sum);
  }
  return sum;
}

std::optional<double> Utilization(const Processes& processes) {
  std::map<std::string, double> engines;
  for (const Process* process : processes) {
    if (!process->utilization_percent) return std::nullopt;
    if (process->engines.empty()) engines[""] += *process->utilization_percent;
    for (const auto& [name, percent] : process->engines) engines[name] += percent;
  }
  double busiest = 0;
  for (const auto& [name, percent] : engines) busiest = std::max(busiest, percent);
  return std::min(busiest, 100.0);
}

bool WorksFor(const Workload& process, const Workload& holder) {
  if (!holder.job.empty()) return process.job == holder.job;
  return process.pod_namespace == holder.pod_namespace && process.pod == holder.pod &&
         (process.container.empty() || process.container == holder.container);
}

// Whether a process could be the holder's, although it does not carry the holder's name.
bool MayWorkFor(const ProcessInfo& process, const Workload& holder) {
  if (process.cgroup.empty()) return true;
  return holder.job.empty() && process.workload.pod.empty() &&
         !(process.pod_id.empty() && process.container_id.empty());
}

}  // namespace

std::optional<bool> Rests(const Gpu& gpu) {
  if (gpu.state == DeviceState::kSuspended) return true;
  for (const Metric metric :
       {Metric::kUtilization, Metric::kEncoderUtilization, Metric::kDecoderUtilization}) {
    if (gpu[metric].fresh() && gpu[metric].number >= kIdleBelowPercent) return false;
  }
  return gpu[Metric::kUtilization].fresh() ? std::optional(true) : std::nullopt;
}

std::string UserOf(const ProcessInfo& process) { return NameOrUid(process.user, process.uid); }

std::string UserOf(const Allocation& allocation) {
  return NameOrUid(allocation.user, allocation.uid);
}

Workload WorkloadOf(const ProcessInfo& process) {
  constexpr size_t kShortId = 12;
  Workload workload = process.workload;
  if (workload.pod.empty()) workload.pod = process.pod_id;
  if (workload.container.empty()) workload.container = process.container_id.substr(0, kShortId);
  return workload;
}

std::string NameOf(const Workload& workload) {
  if (!workload.job.empty()) return absl::StrCat("job ", workload.job);
  if (workload.pod.empty()) return workload.container;
  return workload.pod_namespace.empty() ? workload.pod
                                        : absl::StrCat(workload.pod_namespace, "/", workload.pod);
}

std::vector<Use> UsesOf(const Gpu& gpu) {
  std::map<std::tuple<Workload, std::string, std::string>, Processes> groups;
  for (const Process& process : gpu.processes) {
    groups[{WorkloadOf(process.info), UserOf(process.info), process.partition}].push_back(&process);
  }
  std::vector<Use> uses;
  uses.reserve(groups.size());
  for (const auto& [key, processes] : groups) {
    const auto& [workload, user, partition] = key;
    uses.push_back({workload, user, partition, processes.size(),
                    Sum(processes, &Process::memory_bytes),
                    Sum(processes, &Process::shared_memory_bytes), Utilization(processes)});
  }
  return uses;
}

std::optional<bool> IsIdle(const Gpu& gpu, const Allocation& allocation) {
  if (gpu.state == DeviceState::kLost) return std::nullopt;
  const std::optional<bool> rests = Rests(gpu);
  if (rests.value_or(false)) return true;

  Processes own;
  bool all_known = gpu.processes_reason.empty();
  for (const Process& process : gpu.processes) {
    if (!allocation.partition.empty() && !process.partition.empty() &&
        process.partition != allocation.partition) {
      continue;
    }
    if (WorksFor(process.info.workload, allocation.workload)) {
      own.push_back(&process);
    } else if (MayWorkFor(process.info, allocation.workload)) {
      all_known = false;
    }
  }
  const std::optional<double> used = Utilization(own);
  if (used && *used >= kIdleBelowPercent) return false;
  // Work that cannot be traced to a process is put down to the GPU's only holder.
  const bool sole = gpu.allocations && std::ranges::all_of(*gpu.allocations, [&](const auto& each) {
                      return each.workload == allocation.workload;
                    });
  const bool untraced = sole && rests.has_value() && own.size() == gpu.processes.size();
  if (used && all_known && !untraced) return true;

  for (const Sensor& sensor : gpu.sensors) {
    if (sensor.metric == Metric::kSmActivity && sensor.name == allocation.partition &&
        sensor.value.fresh()) {
      return sensor.value.number < kIdleBelowPercent;
    }
  }
  return sole ? rests : std::nullopt;
}

}  // namespace gpukit
