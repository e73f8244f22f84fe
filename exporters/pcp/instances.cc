#include "exporters/pcp/instances.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "platform/text.h"
#include "policy/catalog.h"

namespace gpukit::pcp {
namespace {

constexpr IndomInfo kIndoms[] = {
    {Indom::kGpu, "One instance for each GPU, such as gpu0"},
    {Indom::kSource, "One instance for each GPU and metric with a value, such as gpu0::gpu.util"},
    {Indom::kEngine, "One instance for each engine of a GPU, such as gpu0::compute"},
    {Indom::kSensor, "One instance for each further sensor, such as gpu0::fan_rpm::fan2"},
    {Indom::kPartition, "One instance for each partition of a GPU, such as a MIG instance"},
    {Indom::kProcess, "One instance for each GPU and process that uses it, such as gpu0::900"},
    {Indom::kProcessEngine, "One instance for each process and engine, such as gpu0::900::gfx"},
    {Indom::kBackend, "One instance for each back end through which GPUs are read"},
    {Indom::kTenant, "One instance for each tenant of the broker that --tenants names"},
    {Indom::kTenantGpu, "One instance for each tenant and GPU, such as alice::0000:01:00.0"},
    {Indom::kTenantProcess, "One instance for each tenant, job, process and GPU with memory"},
    {Indom::kWorkload,
     "One instance for each GPU and workload that uses it, such as gpu0::42::bob"},
    {Indom::kAllocation, "One instance for each GPU, holder and resource"},
};

void AddLabel(std::string_view name, std::string_view text, Instance& instance) {
  // PCP refuses all of an instance's labels if one value has over 255 bytes, quotes included.
  constexpr size_t kLongest = 253;
  std::string value;
  text = text.substr(0, kLongest);
  for (; !text.empty(); text.remove_suffix(1)) {
    value = absl::StrReplaceAll(Printable(text), {{"\\", "\\\\"}, {"\"", "\\\""}});
    if (value.size() <= kLongest) break;
  }
  if (text.empty()) return;
  absl::StrAppend(&instance.labels, instance.labels.empty() ? "" : ",", "\"", name, "\":\"", value,
                  "\"");
}

// One step down from `parent`: "gpu0" to "gpu0::compute".
Instance Below(Instance parent, std::string_view label, std::string_view name) {
  // PCP tells names apart only up to their first space.
  std::string word = Printable(name);
  std::ranges::replace(word, ' ', '_');
  absl::StrAppend(&parent.name, parent.name.empty() ? "" : "::", word);
  AddLabel(label, name, parent);
  return parent;
}

void Insert(Instance instance, Instances& instances) {
  uint32_t hash = 2166136261;  // FNV-1a.
  for (const char c : instance.name) hash = (hash ^ static_cast<uint8_t>(c)) * 16777619;
  for (;; ++hash) {
    const auto number = static_cast<int>(hash & INT32_MAX);
    const auto taken = instances.find(number);
    if (taken == instances.end() || taken->second.name == instance.name) {
      instances.try_emplace(number, std::move(instance));
      return;
    }
  }
}

void InsertValue(Instance instance, const Value& value, Instances& instances) {
  instance.value = value;
  Insert(std::move(instance), instances);
}

void ListProcess(Indom indom, const Instance& gpu, const Process& process, Instances& instances) {
  Instance instance = Below(gpu, "pid", absl::StrCat(process.info.pid));
  instance.process = &process;
  if (indom == Indom::kProcess) return Insert(std::move(instance), instances);
  for (const auto& [engine, percent] : process.engines) {
    InsertValue(Below(instance, "engine", engine), Value::Fresh(percent, process.source),
                instances);
  }
}

// "gpu0::NAMESPACE::POD::CONTAINER::JOB::USER::PARTITION", without the parts that are unknown.
Instance BelowWorkload(Instance instance, const Workload& workload, std::string_view user,
                       std::string_view partition) {
  const std::pair<std::string_view, std::string_view> parts[] = {
      {"namespace", workload.pod_namespace},
      {"pod", workload.pod},
      {"container", workload.container},
      {"job_id", workload.job},
      {"user", user},
      {"partition", partition}};
  for (const auto& [label, name] : parts) {
    if (!name.empty()) instance = Below(std::move(instance), label, name);
  }
  return instance;
}

void ListGpu(Indom indom, const Snapshot& snapshot, const Gpu& gpu, Instances& instances) {
  Instance own = {.name = absl::StrCat("gpu", gpu.index),
                  .labels = absl::StrCat("\"gpu\":", gpu.index),
                  .snapshot = &snapshot,
                  .gpu = &gpu};
  if (snapshot.demo) own.labels += ",\"demo\":true";
  AddLabel("id", gpu.identity.id, own);
  AddLabel("vendor", gpu.identity.vendor, own);
  switch (indom) {
    case Indom::kGpu:
      instances.try_emplace(gpu.index, std::move(own));
      break;
    case Indom::kSource:
      for (const MetricInfo& info : AllMetrics()) {
        const Value& value = gpu[info.metric];
        if (value.fresh()) InsertValue(Below(own, "metric", info.pcp_name), value, instances);
      }
      break;
    case Indom::kEngine:
      for (const auto& [engine, value] : gpu.engines) {
        InsertValue(Below(own, "engine", engine), value, instances);
      }
      break;
    case Indom::kSensor:
      for (const Sensor& sensor : gpu.sensors) {
        InsertValue(Below(Below(own, "metric", Info(sensor.metric).name), "sensor", sensor.name),
                    sensor.value, instances);
      }
      break;
    case Indom::kPartition:
      for (const Partition& partition : gpu.partitions) {
        Instance instance = Below(own, "partition", partition.id);
        instance.partition = &partition;
        Insert(std::move(instance), instances);
      }
      break;
    case Indom::kProcess:
    case Indom::kProcessEngine:
      for (const Process& process : gpu.processes) ListProcess(indom, own, process, instances);
      break;
    case Indom::kWorkload:
      for (Use& use : UsesOf(gpu)) {
        Instance instance = BelowWorkload(own, use.workload, use.user, use.partition);
        instance.use = std::move(use);
        Insert(std::move(instance), instances);
      }
      break;
    case Indom::kAllocation:
      if (!gpu.allocations) break;
      for (const Allocation& held : *gpu.allocations) {
        Instance instance = Below(BelowWorkload(own, held.workload, UserOf(held), held.partition),
                                  "resource", held.resource);
        instance.allocation = &held;
        Insert(std::move(instance), instances);
      }
      break;
    case Indom::kNone:
    case Indom::kBackend:
    case Indom::kTenant:
    case Indom::kTenantGpu:
    case Indom::kTenantProcess:
      break;
  }
}

void ListTenant(Indom indom, const Instance& machine, const Tenant& tenant, Instances& instances) {
  Instance own = Below(machine, "tenant", tenant.name);
  own.tenant = &tenant;
  if (indom == Indom::kTenant) {
    Insert(std::move(own), instances);
  } else if (indom == Indom::kTenantGpu) {
    for (const auto& [id, bytes] : tenant.memory_by_gpu) {
      own.tenant_bytes = bytes;
      Insert(Below(own, "id", id), instances);
    }
  } else if (indom == Indom::kTenantProcess) {
    for (const TenantJob& job : tenant.jobs) {
      own.job = &job;
      const Instance of_job = Below(own, "job_id", absl::StrCat(job.id));
      for (const TenantProcess& process : job.processes) {
        Instance instance =
            Below(Below(of_job, "guest_pid", absl::StrCat(process.guest_pid)), "id", process.gpu);
        instance.holder = &process;
        Insert(std::move(instance), instances);
      }
    }
  }
}

}  // namespace

std::span<const IndomInfo> AllIndoms() { return kIndoms; }

Instances ListInstances(Indom indom, const Snapshot& snapshot) {
  const Instance machine = {.snapshot = &snapshot};
  if (indom == Indom::kNone) return {{-1, machine}};  // PM_IN_NULL.
  Instances instances;
  if (indom == Indom::kBackend) {
    for (const BackendStatus& backend : snapshot.backends) {
      Instance instance = Below(machine, "backend", backend.name);
      instance.backend = &backend;
      Insert(std::move(instance), instances);
    }
    return instances;
  }
  for (const Tenant& tenant : snapshot.tenants) ListTenant(indom, machine, tenant, instances);
  for (const Gpu& gpu : snapshot.gpus) ListGpu(indom, snapshot, gpu, instances);
  return instances;
}

}  // namespace gpukit::pcp
