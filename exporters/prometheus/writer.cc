#include "exporters/prometheus/writer.h"

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "exporters/common/tenants.h"
#include "exporters/prometheus/dcgm.h"
#include "exporters/prometheus/exposition.h"
#include "exporters/prometheus/workloads.h"
#include "policy/catalog.h"
#include "policy/health.h"
#include "policy/owners.h"
#include "policy/snapshot.h"

namespace gpukit {
namespace {

// As exact as the six decimals of JSON, and without the noise of scaling.
void AddScaled(Exposition& out, std::string_view name, std::string_view help, const Labels& labels,
               double number, Unit unit) {
  const double scale = PrometheusScale(unit);
  const int decimals = scale < 1 ? 8 : 6;
  out.Add(name, help, labels, number * scale, scale > 1 ? 0 : decimals);
}

void AddKnown(Exposition& out, std::string_view name, std::string_view help, const Labels& labels,
              std::optional<uint64_t> count) {
  if (count) out.Add(name, help, labels, static_cast<double>(*count));
}

void AddIdentity(Exposition& out, const Gpu& gpu, const Labels& labels) {
  const Identity& identity = gpu.identity;
  const auto version = identity.properties.find("driver_version");
  out.Add("gpukit_gpu_info", "What the GPU is; always 1",
          labels.With("uuid", identity.uuid)
              .With("vendor", identity.vendor)
              .With("name", identity.name)
              .With("driver", identity.driver)
              .With("driver_version", version == identity.properties.end() ? "" : version->second),
          1);
  for (const DeviceState state :
       {DeviceState::kActive, DeviceState::kSuspended, DeviceState::kLost}) {
    out.Add("gpukit_gpu_state", "1 for the state that the GPU is in, 0 for the others",
            labels.With("state", Name(state)), gpu.state == state);
  }
}

void AddHealth(Exposition& out, const Health& health, const Labels& labels) {
  for (const Health::State state : kHealthStates) {
    out.Add("gpukit_gpu_health", "1 for the verdict on the GPU, 0 for the others",
            labels.With("state", Name(state)), health.state == state);
  }
  for (const Health::Reason& reason : health.reasons) {
    out.Add("gpukit_gpu_health_info", "Each reason for which the GPU is not ok; always 1",
            labels.With("state", Name(reason.state)).With("reason", reason.code), 1);
  }
}

void AddMetric(Exposition& out, const MetricInfo& info, const Value& value, const Labels& labels) {
  if (!value.fresh()) return;
  AddScaled(out, info.prometheus_name, info.help, labels, value.number, info.unit);
  out.Add("gpukit_source_info", "Where the value of a series came from; always 1",
          labels.With("metric", info.prometheus_name).With("source", Name(value.source)), 1);
}

void AddDetail(Exposition& out, const Gpu& gpu, const Labels& labels) {
  for (const auto& [engine, value] : gpu.engines) {
    if (!value.fresh()) continue;
    AddScaled(out, "gpukit_engine_utilization_ratio", "Share of time in which an engine was busy",
              labels.With("engine", engine), value.number, Unit::kPercent);
  }
  for (const Sensor& sensor : gpu.sensors) {
    if (!sensor.value.fresh()) continue;
    const MetricInfo& info = Info(sensor.metric);
    const bool plain = info.dimension == kSensorDimension;
    const std::string name =
        plain ? absl::StrCat("gpukit_sensor", absl::StripPrefix(info.prometheus_name, "gpukit"))
              : absl::StrCat(absl::StripSuffix(info.prometheus_name, "_total"), "_by_",
                             info.dimension, info.cumulative ? "_total" : "");
    const std::string help =
        plain ? absl::StrCat("Further sensors of the same kind as ", info.prometheus_name)
              : absl::StrCat(info.prometheus_name, " for each ", info.dimension);
    AddScaled(out, name, help, labels.With(info.dimension, sensor.name), sensor.value.number,
              info.unit);
  }
  if (gpu.throttle_reasons) {
    out.Add("gpukit_throttled", "1 if the GPU's clocks are held down, else 0", labels,
            !gpu.throttle_reasons->empty());
    for (const std::string& reason : *gpu.throttle_reasons) {
      out.Add("gpukit_throttle_info", "Each reason for which the clocks are held down; always 1",
              labels.With("reason", reason), 1);
    }
  }
  for (const Partition& partition : gpu.partitions) {
    const Labels own = labels.With("partition", partition.id);
    out.Add("gpukit_partition_info", "A slice of the GPU, such as a MIG instance; always 1",
            own.With("name", partition.name).With("uuid", partition.uuid), 1);
    AddKnown(out, "gpukit_partition_memory_total_bytes", "Size of a partition's memory", own,
             partition.memory_total_bytes);
    AddKnown(out, "gpukit_partition_memory_used_bytes", "A partition's memory in use", own,
             partition.memory_used_bytes);
  }
}

void AddProcessCount(Exposition& out, const Gpu& gpu, const Labels& labels) {
  const bool complete = gpu.processes_reason.empty();
  if (complete || !gpu.processes.empty()) {
    out.Add("gpukit_processes", "Processes seen to use the GPU", labels,
            static_cast<double>(gpu.processes.size()));
  }
  out.Add("gpukit_processes_complete", "1 if gpukit can see all of the GPU's processes, else 0",
          labels, complete);
}

void AddProcess(Exposition& out, const Process& process, const Labels& gpu_labels) {
  const ProcessInfo& info = process.info;
  const Labels labels = gpu_labels.With("pid", absl::StrCat(info.pid))
                            .With("process", info.name)
                            .With("user", UserOf(info))
                            .With("container_id", info.container_id)
                            .With("pod_id", info.pod_id)
                            .With("namespace", info.workload.pod_namespace)
                            .With("pod", info.workload.pod)
                            .With("container", info.workload.container)
                            .With("job_id", info.workload.job)
                            .With("partition", process.partition);
  out.Add("gpukit_process_info", "A process that uses the GPU; always 1",
          labels.With("source", Name(process.source)), 1);
  AddKnown(out, "gpukit_process_memory_used_bytes", "Dedicated memory that a process uses", labels,
           process.memory_bytes);
  AddKnown(out, "gpukit_process_shared_memory_used_bytes",
           "The machine's memory that a process uses through the GPU", labels,
           process.shared_memory_bytes);
  if (process.utilization_percent) {
    AddScaled(out, "gpukit_process_utilization_ratio",
              "Share of time in which a process kept its busiest engine busy", labels,
              *process.utilization_percent, Unit::kPercent);
  }
  for (const auto& [engine, percent] : process.engines) {
    AddScaled(out, "gpukit_process_engine_utilization_ratio",
              "Share of time in which a process kept an engine busy", labels.With("engine", engine),
              percent, Unit::kPercent);
  }
}

// A process's series come and go quickly, so like a GPU's they are there only if asked for.
void AddJob(Exposition& out, const TenantJob& job, const Labels& tenant_labels, bool processes) {
  // Prometheus sets the label "job" itself.
  const Labels labels = tenant_labels.With("job_id", absl::StrCat(job.id))
                            .With("program", job.name)
                            .With("user", UserOf(job));
  out.Add("gpukit_tenant_job_connected", "1 while a job runs, 0 while only its memory is left",
          labels, job.connected);
  std::map<std::string, uint64_t> by_gpu;
  for (const TenantProcess& process : job.processes) {
    by_gpu[process.gpu] += process.memory_bytes;
    if (!processes) continue;
    AddKnown(out, "gpukit_tenant_process_memory_used_bytes",
             "Video memory that a process of a job holds on a GPU",
             labels.With("id", process.gpu)
                 .With("pid", process.pid ? absl::StrCat(*process.pid) : "")
                 .With("guest_pid", absl::StrCat(process.guest_pid))
                 .With("process", process.name),
             process.memory_bytes);
  }
  for (const auto& [id, bytes] : by_gpu) {
    AddKnown(out, "gpukit_tenant_job_memory_used_bytes", "Video memory that a job holds on a GPU",
             labels.With("id", id), bytes);
  }
}

void AddTenant(Exposition& out, const Tenant& tenant, bool processes) {
  const Labels labels = Labels().With("tenant", tenant.name);
  for (const std::string& id : tenant.gpus) {
    out.Add("gpukit_tenant_gpu_info", "A GPU that the tenant is granted; always 1",
            labels.With("id", id), 1);
  }
  for (const TenantFigure& figure : TenantFigures()) {
    AddKnown(out, absl::StrCat("gpukit_tenant_", figure.name, figure.cumulative ? "_total" : ""),
             figure.help, labels, figure.get(tenant));
  }
  for (const auto& [id, bytes] : tenant.memory_by_gpu) {
    AddKnown(out, "gpukit_tenant_gpu_memory_used_bytes",
             "Video memory that the tenant holds on a GPU", labels.With("id", id), bytes);
    AddKnown(out, "gpukit_tenant_gpu_memory_limit_bytes",
             "The tenant's quota of video memory on a GPU", labels.With("id", id),
             tenant.limits.memory_bytes);
  }
  for (const TenantJob& job : tenant.jobs) AddJob(out, job, labels, processes);
}

}  // namespace

std::string ToPrometheus(const Snapshot& snapshot, const PrometheusOptions& options) {
  Exposition out;
  if (snapshot.demo) out.Add("gpukit_demo", "The GPUs are made up by --demo; always 1", {}, 1);
  AddKnown(out, "gpukit_gpus", "Number of GPUs", {}, GpuCount(snapshot));
  out.Add("gpukit_snapshot_timestamp_seconds", "When the values were read, in Unix time", {},
          static_cast<double>(snapshot.unix_ms) / 1000, 3);

  const std::vector<Metric> metrics = options.fields.metrics();
  for (const Gpu& gpu : snapshot.gpus) {
    const Labels labels = Labels().With("gpu", absl::StrCat(gpu.index)).With("id", gpu.identity.id);
    AddIdentity(out, gpu, labels);
    if (options.fields.Has(Attribute::kHealth)) AddHealth(out, HealthOf(gpu), labels);
    if (gpu.age_ms > 0) {
      out.Add("gpukit_gpu_age_seconds",
              "How much older than the sample the GPU's values are, if they are", labels,
              static_cast<double>(gpu.age_ms) / 1000, 3);
    }
    for (const Metric metric : metrics) AddMetric(out, Info(metric), gpu[metric], labels);
    if (!options.fields.chosen()) AddDetail(out, gpu, labels);
    if (!options.fields.Has(Attribute::kProcesses)) continue;
    AddProcessCount(out, gpu, labels);
    AddWorkloads(out, gpu, labels);
    if (!options.processes) continue;
    for (const Process& process : gpu.processes) AddProcess(out, process, labels);
  }

  if (options.dcgm) AddDcgmSeries(out, snapshot, options.fields);
  for (const Tenant& tenant : snapshot.tenants) AddTenant(out, tenant, options.processes);
  if (snapshot.broker) {
    AddKnown(out, "gpukit_broker_failed_reloads_total",
             "Reloads of the broker's file that have failed", {}, snapshot.broker->failed_reloads);
    out.Add("gpukit_broker_last_reload_successful",
            "0 if the broker's last reload has failed, else 1", {},
            !snapshot.broker->last_reload_failed);
  }

  using State = BackendStatus::State;
  for (const BackendStatus& backend : snapshot.backends) {
    for (const State state : {State::kOk, State::kAbsent, State::kFailed}) {
      out.Add("gpukit_backend_state", "1 for the state that a back end is in, 0 for the others",
              Labels().With("backend", backend.name).With("state", Name(state)),
              backend.state == state);
    }
  }
  return out.Text();
}

}  // namespace gpukit
