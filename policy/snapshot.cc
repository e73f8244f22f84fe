#include "policy/snapshot.h"

#include <algorithm>

namespace gpukit {

bool HasSeededValues(const Gpu& gpu) {
  const auto seeded = [](const Value& value) { return value.state == Freshness::kSeeded; };
  return std::ranges::any_of(gpu.metrics, seeded) ||
         std::ranges::any_of(gpu.engines, [&](const auto& e) { return seeded(e.second); }) ||
         std::ranges::any_of(gpu.sensors, seeded, &Sensor::value) ||
         std::ranges::any_of(gpu.processes, &Process::seeded);
}

std::optional<size_t> GpuCount(const Snapshot& snapshot) {
  if (!snapshot.gpus.empty()) return snapshot.gpus.size();
  for (const BackendStatus& backend : snapshot.backends) {
    if (backend.state == BackendStatus::State::kFailed && backend.sole_source_for_vendor.empty()) {
      return std::nullopt;
    }
  }
  return 0;
}

UsableMemory UsableMemoryOf(const Gpu& gpu) {
  const auto known = [&](Metric metric) {
    return gpu[metric].fresh() ? std::optional(gpu[metric].number) : std::nullopt;
  };
  const UsableMemory own = {known(Metric::kMemoryUsed), known(Metric::kMemoryTotal)};
  const UsableMemory shared = {known(Metric::kSharedMemoryUsed), known(Metric::kSharedMemoryTotal),
                               true};
  if (!own.used && !own.total && shared.used) return shared;
  if (!gpu.identity.unified_memory || !own.used || !own.total || !shared.used || !shared.total)
    return own;
  return {*own.used + *shared.used, *own.total + *shared.total, true};
}

Value OwnOrUnified(const Gpu& gpu, Metric metric) {
  if (gpu[metric].fresh() || !gpu.identity.unified_memory) return gpu[metric];
  const Value& used = gpu[Metric::kSharedMemoryUsed];
  Value total = gpu[Metric::kSharedMemoryTotal];
  if (metric == Metric::kMemoryUsed) return used;
  if (metric == Metric::kMemoryTotal) return total;
  total.number -= used.number;
  const bool has_free = used.fresh() && total.fresh() && total.number >= 0;
  return metric == Metric::kMemoryFree && has_free ? total : gpu[metric];
}

std::string_view Name(Freshness freshness) {
  constexpr std::string_view kNames[] = {"unavailable", "seeded", "fresh"};
  return kNames[static_cast<size_t>(freshness)];
}

std::string_view Name(DeviceState state) {
  constexpr std::string_view kNames[] = {"active", "lost", "suspended"};
  return kNames[static_cast<size_t>(state)];
}

std::string_view Name(BackendStatus::State state) {
  constexpr std::string_view kNames[] = {"ok", "absent", "failed"};
  return kNames[static_cast<size_t>(state)];
}

}  // namespace gpukit
