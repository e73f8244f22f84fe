#include "exporters/prometheus/workloads.h"

#include <optional>
#include <string_view>

#include "policy/owners.h"

namespace gpukit {
namespace {

// Prometheus sets the label "job" itself.
Labels Of(const Labels& gpu, const Workload& workload, std::string_view user,
          std::string_view partition) {
  return gpu.With("namespace", workload.pod_namespace)
      .With("pod", workload.pod)
      .With("container", workload.container)
      .With("job_id", workload.job)
      .With("user", user)
      .With("partition", partition);
}

void AddUse(Exposition& out, const Use& use, const Labels& labels) {
  out.Add("gpukit_workload_processes", "Processes with which a workload uses the GPU", labels,
          static_cast<double>(use.processes));
  if (use.memory_bytes) {
    out.Add("gpukit_workload_memory_used_bytes", "Dedicated memory that a workload uses", labels,
            static_cast<double>(*use.memory_bytes));
  }
  if (use.shared_memory_bytes) {
    out.Add("gpukit_workload_shared_memory_used_bytes",
            "The machine's memory that a workload uses through the GPU", labels,
            static_cast<double>(*use.shared_memory_bytes));
  }
  if (use.utilization_percent) {
    out.Add("gpukit_workload_utilization_ratio",
            "Share of time in which a workload kept its busiest engine busy", labels,
            *use.utilization_percent / 100, 8);
  }
}

}  // namespace

void AddWorkloads(Exposition& out, const Gpu& gpu, const Labels& gpu_labels) {
  for (const Use& use : UsesOf(gpu)) {
    AddUse(out, use, Of(gpu_labels, use.workload, use.user, use.partition));
  }
  if (!gpu.allocations) return;
  out.Add("gpukit_gpu_allocated", "1 if a pod or a job holds the GPU or a part of it, else 0",
          gpu_labels, !gpu.allocations->empty());
  for (const Allocation& held : *gpu.allocations) {
    const Labels labels = Of(gpu_labels, held.workload, UserOf(held), held.partition);
    out.Add("gpukit_allocation_units", "How much of a resource a workload holds on the GPU",
            labels.With("resource", held.resource), held.units);
    if (const std::optional<bool> idle = IsIdle(gpu, held)) {
      out.Add("gpukit_allocation_idle", "1 if a workload holds the GPU and leaves it idle, else 0",
              labels, *idle);
    }
  }
}

}  // namespace gpukit
