#include "exporters/json/writer.h"

#include <cstdint>
#include <optional>
#include <string_view>

#include "exporters/common/format.h"
#include "exporters/common/tenants.h"
#include "exporters/json/document.h"
#include "policy/catalog.h"

namespace gpukit {
namespace {

using json::Document;
using json::Node;

void WriteValue(const Value& value, Node out) {
  out.Text("state", Name(value.state));
  if (value.fresh()) out.Number("value", value.number);
  if (value.state == Freshness::kUnavailable) {
    out.Text("reason", value.reason);
  } else {
    out.Text("source", Name(value.source));
  }
}

void WriteWorkload(const Workload& workload, Node out) {
  out.KnownText("namespace", workload.pod_namespace);
  out.KnownText("pod", workload.pod);
  out.KnownText("container", workload.container);
  out.KnownText("job_id", workload.job);
}

void WriteAllocation(const Allocation& allocation, Node out) {
  WriteWorkload(allocation.workload, out);
  out.KnownCount("uid", allocation.uid);
  out.KnownText("user", allocation.user);
  out.Text("resource", allocation.resource);
  out.Integer("units", allocation.units);
  out.KnownText("partition", allocation.partition);
}

void WriteProcess(const Process& process, Node out) {
  const ProcessInfo& info = process.info;
  out.Integer("pid", info.pid);
  out.Text("name", info.name);
  out.KnownText("command", info.command);
  out.KnownCount("uid", info.uid);
  out.KnownText("user", info.user);
  out.KnownText("cgroup", info.cgroup);
  out.KnownText("container_id", info.container_id);
  out.KnownText("pod_id", info.pod_id);
  WriteWorkload(info.workload, out);
  out.KnownText("partition", process.partition);
  out.Text("source", Name(process.source));
  out.KnownCount("memory_bytes", process.memory_bytes);
  out.KnownCount("shared_memory_bytes", process.shared_memory_bytes);
  if (process.utilization_percent) out.Number("utilization_percent", *process.utilization_percent);
  if (process.seeded) out.True("seeded");
  if (process.engines.empty()) return;
  const Node engines = out.Object("engines");
  for (const auto& [name, percent] : process.engines) engines.Number(name, percent);
}

void WritePartition(const Partition& partition, Node out) {
  out.Text("id", partition.id);
  out.KnownText("name", partition.name);
  out.KnownText("uuid", partition.uuid);
  out.KnownCount("memory_total_bytes", partition.memory_total_bytes);
  out.KnownCount("memory_used_bytes", partition.memory_used_bytes);
  out.KnownCount("gpu_instance", partition.gpu_instance);
}

void WriteDetail(const Gpu& gpu, Node out) {
  const Node properties = out.Object("properties");
  for (const auto& [key, text] : gpu.identity.properties) properties.Text(key, text);
  const Node engines = out.Object("engines");
  for (const auto& [name, value] : gpu.engines) WriteValue(value, engines.Object(name));
  const Node sensors = out.Array("sensors");
  for (const Sensor& sensor : gpu.sensors) {
    const Node entry = sensors.Object();
    entry.Text("metric", Info(sensor.metric).name);
    if (const std::string_view along = Info(sensor.metric).dimension; along != kSensorDimension) {
      entry.Text("dimension", along);
    }
    entry.Text("name", sensor.name);
    WriteValue(sensor.value, entry);
  }
  if (gpu.throttle_reasons) {
    const Node reasons = out.Array("throttle_reasons");
    for (const std::string& reason : *gpu.throttle_reasons) reasons.Text("", reason);
  }
  const Node partitions = out.Array("partitions");
  for (const Partition& partition : gpu.partitions) WritePartition(partition, partitions.Object());
}

void WriteHealth(const Health& health, Node parent) {
  const Node out = parent.Object("health");
  out.Text("state", Name(health.state));
  const Node reasons = out.Array("reasons");
  for (const Health::Reason& reason : health.reasons) {
    const Node entry = reasons.Object();
    entry.Text("state", Name(reason.state));
    entry.Text("code", reason.code);
    entry.Text("text", reason.text);
    entry.Text("remedy", reason.remedy);
  }
}

void WriteGpu(const Gpu& gpu, const Fields& fields, Node out) {
  const Identity& identity = gpu.identity;
  out.Integer("index", gpu.index);
  out.Text("id", identity.id);
  out.KnownText("uuid", identity.uuid);
  out.Text("vendor", identity.vendor);
  out.Text("name", identity.name);
  out.Text("driver", identity.driver);
  out.Text("state", Name(gpu.state));
  if (fields.Has(Attribute::kHealth)) WriteHealth(HealthOf(gpu), out);
  if (gpu.age_ms > 0) out.Number("age_seconds", static_cast<double>(gpu.age_ms) / 1000);
  if (identity.unified_memory) out.True("unified_memory");
  const Node metrics = out.Object("metrics");
  for (const Metric metric : fields.metrics()) {
    WriteValue(gpu[metric], metrics.Object(Info(metric).name));
  }
  if (!fields.chosen()) WriteDetail(gpu, out);
  if (!fields.Has(Attribute::kProcesses)) return;
  const Node processes = out.Array("processes");
  for (const Process& process : gpu.processes) WriteProcess(process, processes.Object());
  out.KnownText("processes_reason", gpu.processes_reason);
  if (!gpu.allocations) return;
  const Node allocations = out.Array("allocations");
  for (const Allocation& allocation : *gpu.allocations) {
    WriteAllocation(allocation, allocations.Object());
  }
}

void WriteJob(const TenantJob& job, Node out) {
  out.Integer("id", job.id);
  out.KnownText("name", job.name);
  out.KnownCount("pid", job.pid);
  out.KnownCount("uid", job.uid);
  out.KnownText("user", job.user);
  if (!job.connected) out.True("ended");
  const Node processes = out.Array("processes");
  for (const TenantProcess& process : job.processes) {
    const Node entry = processes.Object();
    entry.KnownCount("pid", process.pid);
    entry.Integer("guest_pid", process.guest_pid);
    entry.KnownText("name", process.name);
    entry.Text("gpu", process.gpu);
    entry.KnownCount("memory_used_bytes", process.memory_bytes);
  }
}

void WriteTenant(const Tenant& tenant, Node out) {
  out.Text("name", tenant.name);
  const Node gpus = out.Array("gpus");
  for (const std::string& id : tenant.gpus) gpus.Text("", id);
  for (const TenantFigure& figure : TenantFigures())
    out.KnownCount(figure.name, figure.get(tenant));
  out.KnownText("problem", tenant.problem);
  if (!tenant.degraded) return;  // An older broker does not report the remaining fields.
  const Node by_gpu = out.Object("gpu_memory_used_bytes");
  for (const auto& [id, bytes] : tenant.memory_by_gpu) by_gpu.KnownCount(id, bytes);
  const Node jobs = out.Array("jobs");
  for (const TenantJob& job : tenant.jobs) WriteJob(job, jobs.Object());
}

void WriteBroker(const Snapshot& snapshot, Node out, bool even_if_empty) {
  if (even_if_empty || !snapshot.tenants.empty()) {
    const Node tenants = out.Array("tenants");
    for (const Tenant& tenant : snapshot.tenants) WriteTenant(tenant, tenants.Object());
  }
  if (!snapshot.broker) return;
  const Node broker = out.Object("broker");
  broker.KnownCount("failed_reloads", snapshot.broker->failed_reloads);
  if (snapshot.broker->last_reload_failed) broker.True("last_reload_failed");
}

}  // namespace

std::string ToJson(const Snapshot& snapshot, const JsonOptions& options) {
  return Document(options.one_line, [&](Node out) {
    out.Text("time", FormatTime(snapshot.unix_ms));
    out.Text("host", snapshot.host);
    if (snapshot.demo) out.True("demo");
    if (snapshot.replay) out.True("replay");
    const Node gpus = out.Array("gpus");
    for (const Gpu& gpu : snapshot.gpus) WriteGpu(gpu, options.fields, gpus.Object());
    WriteBroker(snapshot, out, false);
    const Node backends = out.Array("backends");
    for (const BackendStatus& backend : snapshot.backends) {
      const Node entry = backends.Object();
      entry.Text("name", backend.name);
      entry.Text("state", Name(backend.state));
      entry.KnownText("message", backend.message);
    }
  });
}

std::string HealthToJson(const Snapshot& snapshot, const Health& all) {
  const Fields fields = *Fields::Parse(std::vector<std::string>{"health"});
  return Document(false, [&](Node out) {
    out.Text("time", FormatTime(snapshot.unix_ms));
    out.Text("host", snapshot.host);
    if (snapshot.demo) out.True("demo");
    WriteHealth(all, out);
    const Node gpus = out.Array("gpus");
    for (const Gpu& gpu : snapshot.gpus) WriteGpu(gpu, fields, gpus.Object());
  });
}

std::string TenantsToJson(const Snapshot& snapshot) {
  return Document(false, [&](Node out) { WriteBroker(snapshot, out, true); });
}

}  // namespace gpukit
