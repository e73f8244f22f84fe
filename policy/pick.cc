#include "policy/pick.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "policy/health.h"
#include "policy/owners.h"

namespace gpukit {
namespace {

// What a driver and a display keep on a GPU that no program uses. More than this is a program's,
// even if its process cannot be seen, as from a container.
constexpr double kFreeBelowPercent = 5;

std::optional<double> FreeBytes(const Gpu& gpu) {
  const UsableMemory memory = UsableMemoryOf(gpu);
  if (!memory.shared && gpu[Metric::kMemoryFree].fresh()) return gpu[Metric::kMemoryFree].number;
  if (!memory.used || !memory.total) return std::nullopt;
  return std::max(*memory.total - *memory.used, 0.0);
}

std::string Mebibytes(double bytes) {
  return absl::StrCat(std::llround(bytes / (1 << 20)), " MiB");
}

// Empty if nobody uses it.
std::string WhyInUse(const Gpu& gpu) {
  if (const size_t count = gpu.processes.size(); count > 0) {
    return absl::StrCat("has ", count, count == 1 ? " process" : " processes");
  }
  if (gpu.state == DeviceState::kSuspended) return "";
  const Value& busy = gpu[Metric::kUtilization];
  if (busy.fresh() && busy.number >= kFreeBelowPercent) {
    return absl::StrCat("is ", std::lround(busy.number), "% busy");
  }
  const UsableMemory memory = UsableMemoryOf(gpu);
  const bool measured = memory.used && memory.total;
  if (measured && *memory.used > *memory.total * kFreeBelowPercent / 100) {
    return absl::StrCat("has ", Mebibytes(*memory.used), " in use");
  }
  if (gpu.processes_reason.empty() || (measured && busy.fresh())) return "";
  return "may be in use: " + gpu.processes_reason;
}

// Empty if no scheduler has given it away. A scheduler is listed only where it is installed.
std::string WhyAllocated(const Snapshot& snapshot, const Gpu& gpu) {
  if (gpu.allocations) {
    return gpu.allocations->empty()
               ? ""
               : "is allocated to " + NameOf(gpu.allocations->front().workload);
  }
  for (const BackendStatus& backend : snapshot.backends) {
    if (backend.name != "kubelet" && backend.name != "slurm") continue;
    return "may be allocated: " + (backend.message.empty()
                                       ? backend.name + " does not say which GPU it means"
                                       : backend.message);
  }
  return "";
}

// Empty if it will do.
std::string Objection(const Snapshot& snapshot, const Gpu& gpu, const PickRequest& request) {
  if (request.job_gpus &&
      !absl::StrContains("," + *request.job_gpus + ",", absl::StrCat(",", gpu.index, ","))) {
    return "is not among this job's GPUs";
  }
  if (const Health health = HealthOf(gpu); health.state != Health::State::kOk) {
    return absl::StrCat("is not healthy: ", Summary(health));
  }
  const auto is_mig = [](const Partition& part) { return part.uuid.starts_with("MIG-"); };
  if (std::ranges::any_of(gpu.partitions, is_mig)) return "is split into MIG instances";
  if (!request.free_bytes) {
    const std::string allocated = request.job_gpus ? "" : WhyAllocated(snapshot, gpu);
    return allocated.empty() ? WhyInUse(gpu) : allocated;
  }
  const std::optional<double> free = FreeBytes(gpu);
  if (!free) return "does not tell its free memory";
  return *free < static_cast<double>(*request.free_bytes)
             ? absl::StrCat("has only ", Mebibytes(*free), " free")
             : "";
}

auto Rank(const Gpu* gpu) {
  const Value& busy = (*gpu)[Metric::kUtilization];
  const bool allocated = gpu->allocations && !gpu->allocations->empty();
  return std::tuple(allocated || !WhyInUse(*gpu).empty(), -FreeBytes(*gpu).value_or(0),
                    busy.fresh() ? busy.number : 0, gpu->index);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> Pick(const Snapshot& snapshot,
                                              const PickRequest& request) {
  std::string vendor = absl::AsciiStrToLower(request.vendor);
  const auto is_nvidia = [](const Gpu& gpu) { return gpu.identity.vendor == "nvidia"; };
  if (vendor.empty() && std::ranges::any_of(snapshot.gpus, is_nvidia)) vendor = "nvidia";

  const auto is_chosen = [&](const Gpu& gpu) { return gpu.identity.vendor == vendor; };
  if (!vendor.empty() && vendor != "nvidia" && vendor != "amd" && vendor != "intel" &&
      vendor != "apple" && std::ranges::none_of(snapshot.gpus, is_chosen)) {
    return absl::InvalidArgumentError("there is no vendor '" + request.vendor +
                                      "'; try nvidia, amd or intel");
  }

  std::vector<const Gpu*> fit;
  std::vector<std::pair<std::string, std::vector<int>>> objections;  // With their GPUs' indexes.
  for (const Gpu& gpu : snapshot.gpus) {
    const std::string objection = vendor.empty() || gpu.identity.vendor == vendor
                                      ? Objection(snapshot, gpu, request)
                                      : "is not of the vendor " + vendor;
    if (objection.empty()) {
      fit.push_back(&gpu);
      continue;
    }
    if (objections.empty() || objections.back().first != objection)
      objections.push_back({objection, {}});
    objections.back().second.push_back(gpu.index);
  }
  if (fit.size() < request.count) {
    std::string message =
        absl::StrCat("too few free, healthy GPUs: ", fit.size(), " of ", request.count,
                     snapshot.gpus.empty() ? "; no GPU was found" : "");
    for (const auto& [objection, indexes] : objections) {
      absl::StrAppend(&message, indexes.size() == 1 ? "; GPU " : "; each of GPUs ",
                      absl::StrJoin(indexes, ", "), " ", objection);
    }
    for (const BackendStatus& backend : snapshot.backends) {
      if (backend.state == BackendStatus::State::kFailed)
        absl::StrAppend(&message, "; ", backend.message);
    }
    return absl::NotFoundError(message);
  }
  std::ranges::sort(fit, {}, Rank);
  std::vector<std::string> names;
  for (size_t i = 0; i < request.count; ++i) {
    const Identity& identity = fit[i]->identity;
    names.push_back(identity.uuid.empty() ? identity.id : identity.uuid);
  }
  return names;
}

}  // namespace gpukit
