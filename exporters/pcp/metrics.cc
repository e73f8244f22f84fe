#include "exporters/pcp/metrics.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "exporters/common/tenants.h"
#include "platform/text.h"
#include "policy/catalog.h"
#include "policy/health.h"
#include "policy/owners.h"
#include "policy/snapshot.h"

namespace gpukit::pcp {
namespace {

constexpr unsigned kInventoryCluster = 4;

constexpr Kind kName = {abi::kPmTypeString, abi::kPmSemDiscrete};
constexpr Kind kText = {abi::kPmTypeString};
constexpr Kind kWhole = {abi::kPmTypeU32};
constexpr Kind kNumber = {abi::kPmTypeDouble};
constexpr Kind kBytes = {.type = abi::kPmTypeU64, .units = {.dimSpace = 1}};

constexpr Kind Count(int type, int semantics) { return {type, semantics, {.dimCount = 1}}; }

constexpr Kind Rate(int power_of_ten, unsigned per) {
  return {.type = abi::kPmTypeDouble,
          .units = {.scaleCount = power_of_ten, .scaleTime = per, .dimCount = 1, .dimTime = -1}};
}

// PCP has no units but those of space, time and count, so the help text names each.
std::pair<Kind, std::string_view> KindAndUnitName(Unit unit) {
  switch (unit) {
    case Unit::kPercent:
      return {kWhole, "percent, rounded to a whole number"};
    case Unit::kBytes:
      return {kBytes, "bytes"};
    case Unit::kCelsius:
      return {kNumber, "degrees Celsius"};
    case Unit::kWatts:
      return {kNumber, "watts"};
    case Unit::kJoules:
      return {kNumber, "joules"};
    case Unit::kVolts:
      return {kNumber, "volts"};
    case Unit::kMegahertz:
      return {Rate(6, abi::kPmTimeSec), "MHz"};
    case Unit::kRpm:
      return {Rate(0, abi::kPmTimeMin), "revolutions a minute"};
    case Unit::kGigatransfers:
      return {Rate(0, abi::kPmTimeNsec), "GT/s"};
    case Unit::kBytesPerSecond:
      return {{.type = abi::kPmTypeDouble,
               .units = {.scaleTime = abi::kPmTimeSec, .dimTime = -1, .dimSpace = 1}},
              "bytes a second"};
    case Unit::kSeconds:
      return {{.type = abi::kPmTypeDouble, .units = {.scaleTime = abi::kPmTimeSec, .dimTime = 1}},
              "seconds"};
    case Unit::kCount:
      break;
  }
  return {Count(abi::kPmTypeU64, abi::kPmSemInstant), ""};
}

Answer Of(const Value& value) {
  if (value.fresh()) return value.number;
  return value.state == Freshness::kSeeded ? Lack::kNotYet : Lack::kNoValue;
}

Answer Of(std::string_view text) {
  if (text.empty()) return Lack::kNoValue;
  return Printable(text);
}

template <typename Number>
Answer Of(const std::optional<Number>& number) {
  if (!number) return Lack::kNoValue;
  return static_cast<double>(*number);
}

Answer ReadCatalogMetric(const Snapshot& snapshot, const Gpu& gpu, Metric metric) {
  // The error is the whole metric's, so it is given only when no GPU can be read.
  if (!gpu[metric].fresh() && gpu.state != DeviceState::kSuspended &&
      std::ranges::none_of(snapshot.gpus, HasReadings) &&
      (gpu.state == DeviceState::kLost ||
       std::ranges::count(snapshot.backends, BackendStatus::State::kFailed, &BackendStatus::state) >
           0)) {
    return Lack::kNotYet;
  }
  return Of(OwnOrUnified(gpu, metric));
}

AgentMetric FromCatalog(const MetricInfo& info) {
  auto [kind, unit_name] = KindAndUnitName(info.unit);
  if (info.cumulative) kind.semantics = abi::kPmSemCounter;
  if (info.pcp_cluster == kInventoryCluster) kind.semantics = abi::kPmSemDiscrete;
  std::string help = absl::StrCat(info.help, ".");
  if (!unit_name.empty()) absl::StrAppend(&help, "\nIn ", unit_name, ".");
  if (info.metric == Metric::kMemoryUsed) {
    help += "\nOn Apple Silicon and other GPUs with unified memory: the GPU's share of it.";
  } else if (info.metric == Metric::kMemoryTotal) {
    help += "\nOn Apple Silicon and other GPUs with unified memory: all that the GPU may use.";
  } else if (info.metric == Metric::kMemoryFree) {
    help +=
        "\nOn Apple Silicon and other GPUs with unified memory: the machine's memory less\n"
        "the GPU's share of it. Programs on the CPU may be using some of that.";
  }
  return {std::string(info.pcp_name),
          info.pcp_cluster,
          info.pcp_item,
          Indom::kGpu,
          kind,
          std::string(info.help),
          [metric = info.metric](const Instance& i) {
            return ReadCatalogMetric(*i.snapshot, *i.gpu, metric);
          },
          help};
}

Answer ProcessCount(const Instance& i) {
  if (i.gpu->processes.empty() && !i.gpu->processes_reason.empty()) return Lack::kNoValue;
  return static_cast<double>(i.gpu->processes.size());
}

Answer Throttled(const Instance& i) {
  if (!i.gpu->throttle_reasons) return Lack::kNoValue;
  return i.gpu->throttle_reasons->empty() ? 0.0 : 1.0;
}

Answer ThrottleReasons(const Instance& i) {
  if (!i.gpu->throttle_reasons) return Lack::kNoValue;
  return Printable(absl::StrJoin(*i.gpu->throttle_reasons, ","));
}

Answer HealthReasons(const Instance& i) {
  return absl::StrJoin(HealthOf(*i.gpu).reasons, ",",
                       [](std::string* out, const Health::Reason& reason) { *out += reason.code; });
}

Answer ProcessUtilization(const Instance& i) {
  if (!i.process->utilization_percent && i.process->seeded) return Lack::kNotYet;
  return Of(i.process->utilization_percent);
}

Answer OwnValue(const Instance& i) { return Of(i.value); }

// Names and numbers are public: never change or reuse one. The catalog has cluster 19, and
// cluster 4 from item 2 on.
std::vector<AgentMetric> Build() {
  using enum Indom;
  using I = const Instance&;
  std::vector<AgentMetric> metrics = {
      {"hinv.ngpu", 4, 0, kNone, Count(abi::kPmTypeU32, abi::kPmSemDiscrete), "Number of GPUs",
       [](I i) { return GpuCount(*i.snapshot) ? Of(GpuCount(*i.snapshot)) : Lack::kNotYet; }},
      {"hinv.gpu.model", 4, 1, kGpu, kName, "The GPU's model name",
       [](I i) { return Of(i.gpu->identity.name); }},

      {"hinv.gpu.id", 30, 0, kGpu, kName, "The GPU's PCI address, or another stable name",
       [](I i) { return Of(i.gpu->identity.id); }},
      {"hinv.gpu.uuid", 30, 1, kGpu, kName, "The GPU's UUID, where the vendor gives one",
       [](I i) { return Of(i.gpu->identity.uuid); }},
      {"hinv.gpu.vendor", 30, 2, kGpu, kName, "The GPU's vendor: amd, apple, intel, nvidia",
       [](I i) { return Of(i.gpu->identity.vendor); }},
      {"hinv.gpu.driver", 30, 3, kGpu, kName, "The name of the GPU's driver",
       [](I i) { return Of(i.gpu->identity.driver); }},
      {"gpu.state", 30, 4, kGpu, kText, "Whether the GPU is active, suspended or lost",
       [](I i) { return Of(Name(i.gpu->state)); }},
      {"gpu.throttle.active", 30, 5, kGpu, kWhole, "1 if the GPU's clocks are held down, else 0",
       Throttled},
      {"gpu.throttle.reasons", 30, 6, kGpu, kText,
       "Why the clocks are held down, separated by commas; empty if they are not", ThrottleReasons},
      {"gpu.nprocs", 30, 7, kGpu, Count(abi::kPmTypeU32, abi::kPmSemInstant),
       "Processes seen to use the GPU", ProcessCount},

      {"gpu.health.state", 30, 8, kGpu, kText, "Whether the GPU is ok, degraded, failed or unknown",
       [](I i) { return Of(Name(HealthOf(*i.gpu).state)); }},
      {"gpu.health.status", 30, 9, kGpu, kWhole,
       "The same as a number: 0 ok, 1 degraded, 2 failed, 3 unknown",
       [](I i) { return Answer(static_cast<double>(PluginStatus(HealthOf(*i.gpu).state))); }},
      {"gpu.health.reasons", 30, 10, kGpu, kText,
       "Why the GPU is not ok, separated by commas; empty if it is", HealthReasons},
      {"gpu.age", 30, 11, kGpu, KindAndUnitName(Unit::kSeconds).first,
       "How much older than the sample the GPU's values are",
       [](I i) { return Answer(static_cast<double>(i.gpu->age_ms) / 1000); }},
      {"engine.util", 31, 0, kEngine, kNumber, "Percent of time in which an engine was busy",
       OwnValue},
      {"sensor.value", 32, 0, kSensor, kNumber,
       "A further sensor, in the unit that the instance's name gives", OwnValue},

      {"partition.name", 33, 0, kPartition, kName, "The name of a partition's profile",
       [](I i) { return Of(i.partition->name); }},
      {"partition.uuid", 33, 1, kPartition, kName, "A partition's UUID",
       [](I i) { return Of(i.partition->uuid); }},
      {"partition.memory.total", 33, 2, kPartition, kBytes, "Size of a partition's memory",
       [](I i) { return Of(i.partition->memory_total_bytes); }},
      {"partition.memory.used", 33, 3, kPartition, kBytes, "A partition's memory in use",
       [](I i) { return Of(i.partition->memory_used_bytes); }},

      {"proc.name", 34, 0, kProcess, kText, "The name of a process that uses the GPU",
       [](I i) { return Of(i.process->info.name); }},
      {"proc.user", 34, 1, kProcess, kText, "The user whose process it is",
       [](I i) { return Of(UserOf(i.process->info)); }},
      {"proc.container", 34, 2, kProcess, kText, "The id of a process's container",
       [](I i) { return Of(i.process->info.container_id); }},
      {"proc.pod", 34, 3, kProcess, kText, "The id of a process's Kubernetes pod",
       [](I i) { return Of(i.process->info.pod_id); }},
      {"proc.partition", 34, 4, kProcess, kText, "The partition in which a process runs",
       [](I i) { return Of(i.process->partition); }},
      {"proc.util", 34, 5, kProcess, kNumber,
       "Percent of time in which a process kept its busiest engine busy", ProcessUtilization},
      {"proc.memory.used", 34, 6, kProcess, kBytes, "Dedicated memory that a process uses",
       [](I i) { return Of(i.process->memory_bytes); }},
      {"proc.memory.shared_used", 34, 7, kProcess, kBytes,
       "The machine's memory that a process uses through the GPU",
       [](I i) { return Of(i.process->shared_memory_bytes); }},
      {"proc.namespace", 34, 8, kProcess, kText, "The namespace of a process's Kubernetes pod",
       [](I i) { return Of(i.process->info.workload.pod_namespace); }},
      {"proc.pod_name", 34, 9, kProcess, kText, "The name of a process's Kubernetes pod",
       [](I i) { return Of(i.process->info.workload.pod); }},
      {"proc.container_name", 34, 10, kProcess, kText, "The name of a process's container",
       [](I i) { return Of(i.process->info.workload.container); }},
      {"proc.job", 34, 11, kProcess, kText, "The id of a process's Slurm job",
       [](I i) { return Of(i.process->info.workload.job); }},
      {"proc.engine.util", 35, 0, kProcessEngine, kNumber,
       "Percent of time in which a process kept an engine busy", OwnValue},

      {"workload.nprocs", 50, 0, kWorkload, Count(abi::kPmTypeU32, abi::kPmSemInstant),
       "Processes with which a pod, container, job or user uses the GPU",
       [](I i) { return Answer(static_cast<double>(i.use.processes)); }},
      {"workload.util", 50, 1, kWorkload, kNumber,
       "Percent of time in which a workload kept its busiest engine busy",
       [](I i) { return Of(i.use.utilization_percent); }},
      {"workload.memory.used", 50, 2, kWorkload, kBytes, "Dedicated memory that a workload uses",
       [](I i) { return Of(i.use.memory_bytes); }},
      {"workload.memory.shared_used", 50, 3, kWorkload, kBytes,
       "The machine's memory that a workload uses through the GPU",
       [](I i) { return Of(i.use.shared_memory_bytes); }},
      {"allocation.units", 51, 0, kAllocation, Count(abi::kPmTypeU32, abi::kPmSemInstant),
       "How much of a resource a pod or a job holds on the GPU",
       [](I i) { return Answer(static_cast<double>(i.allocation->units)); }},
      {"allocation.idle", 51, 1, kAllocation, kWhole,
       "1 if a pod or a job holds the GPU and leaves it idle, else 0",
       [](I i) { return Of(IsIdle(*i.gpu, *i.allocation)); }},

      {"source", 36, 0, kSource, kText, "Where the value of a metric came from",
       [](I i) { return Of(Name(i.value.source)); }},
      {"backend.state", 37, 0, kBackend, kText, "Whether a back end is ok, absent or failed",
       [](I i) { return Of(Name(i.backend->state)); }},
      {"backend.message", 37, 1, kBackend, kText, "Why a back end is absent or failed",
       [](I i) { return Of(i.backend->message); }},
      {"demo", 38, 0, kNone, kWhole, "1 if the GPUs are made up by --demo, else 0",
       [](I i) { return Answer(i.snapshot->demo ? 1.0 : 0.0); }},

      {"tenant.gpu.memory.used", 40, 0, kTenantGpu, kBytes,
       "Video memory that the tenant holds on a GPU",
       [](I i) { return Of(std::optional(i.tenant_bytes)); }},
      {"tenant.gpu.memory.limit", 40, 1, kTenantGpu, kBytes,
       "The tenant's quota of video memory on a GPU",
       [](I i) { return Of(i.tenant->limits.memory_bytes); }},
      {"tenant.proc.memory.used", 41, 0, kTenantProcess, kBytes,
       "Video memory that a process of a tenant's job holds on a GPU",
       [](I i) { return Of(std::optional(i.holder->memory_bytes)); }},
      {"tenant.proc.pid", 41, 1, kTenantProcess, kWhole,
       "The id of a tenant's process on this machine",
       [](I i) { return Of(std::optional<uint64_t>(i.holder->pid)); }},
      {"tenant.proc.name", 41, 2, kTenantProcess, kText, "The name of a tenant's process",
       [](I i) { return Of(i.holder->name); }},
      {"tenant.proc.user", 41, 3, kTenantProcess, kText, "The user who started the process's job",
       [](I i) { return Of(UserOf(*i.job)); }},
      {"tenant.proc.program", 41, 4, kTenantProcess, kText, "The program of the process's job",
       [](I i) { return Of(i.job->name); }},
      {"broker.failed_reloads", 42, 0, kNone, Count(abi::kPmTypeU64, abi::kPmSemCounter),
       "Reloads of the broker's file that have failed",
       [](I i) {
         return i.snapshot->broker ? Of(std::optional(i.snapshot->broker->failed_reloads))
                                   : Lack::kNoValue;
       }},
  };
  unsigned item = 0;
  for (const TenantFigure& figure : TenantFigures()) {
    const int semantics = figure.cumulative ? abi::kPmSemCounter : abi::kPmSemInstant;
    const Kind kind = figure.name.ends_with("_bytes") ? Kind{kBytes.type, semantics, kBytes.units}
                                                      : Count(abi::kPmTypeU64, semantics);
    metrics.push_back({absl::StrCat("tenant.", figure.pcp_name), 39, item++, kTenant, kind,
                       std::string(figure.help),
                       [get = figure.get](I i) { return Of(get(*i.tenant)); }});
  }
  for (AgentMetric& metric : metrics) metric.help = metric.summary + ".";
  for (const MetricInfo& info : AllMetrics()) metrics.push_back(FromCatalog(info));
  return metrics;
}

}  // namespace

std::span<const AgentMetric> AgentMetrics() {
  static const auto* const metrics = new std::vector<AgentMetric>(Build());
  return *metrics;
}

}  // namespace gpukit::pcp
