#include "hal/windows/usage.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "hal/windows/names.h"

namespace gpukit::windows {
namespace {

// The first is a timer: its raw values are the running time and the clock, in ticks.
constexpr const char* kPaths[] = {
    R"(\GPU Engine(*)\Utilization Percentage)", R"(\GPU Adapter Memory(*)\Dedicated Usage)",
    R"(\GPU Adapter Memory(*)\Shared Usage)",   R"(\GPU Process Memory(*)\Dedicated Usage)",
    R"(\GPU Process Memory(*)\Shared Usage)",
};
enum Path : uint8_t {
  kEngine,
  kAdapterDedicated,
  kAdapterShared,
  kProcessDedicated,
  kProcessShared
};

void AddInstance(Path path, const CounterInstance& instance, const RawCounter& raw, Usage& usage) {
  const auto value = static_cast<uint64_t>(raw.first_value);
  if (path == kEngine) {
    usage.engine_types[*instance.engine] = instance.engine_type;
    usage.processes[*instance.pid].busy_ticks[*instance.engine] += value;
    usage.now_ticks = std::max(usage.now_ticks, static_cast<uint64_t>(raw.second_value));
    return;
  }
  Usage::Memory& memory = instance.pid ? usage.processes[*instance.pid].memory : usage.memory;
  const bool shared = path == kAdapterShared || path == kProcessShared;
  std::optional<uint64_t>& bytes = shared ? memory.shared_bytes : memory.dedicated_bytes;
  bytes = bytes.value_or(0) + value;
}

bool HasShapeOf(Path path, const CounterInstance& instance) {
  const bool of_adapter = path == kAdapterDedicated || path == kAdapterShared;
  return instance.pid.has_value() != of_adapter && instance.engine.has_value() == (path == kEngine);
}

// How long the processes that are in both samples kept `engine` busy between them.
uint64_t TicksBetween(const Usage& before, const Usage& after, uint32_t engine) {
  uint64_t sum = 0;
  for (const auto& [pid, process] : after.processes) {
    const auto earlier = before.processes.find(pid);
    if (earlier == before.processes.end()) continue;
    const auto from = earlier->second.busy_ticks.find(engine);
    const auto to = process.busy_ticks.find(engine);
    if (from == earlier->second.busy_ticks.end() || to == process.busy_ticks.end()) continue;
    if (to->second > from->second) sum += to->second - from->second;
  }
  return sum;
}

void Add(Metric metric, RawValue value, DeviceReport& report) {
  report.readings.push_back({metric, Source::kPerfCounters, std::move(value)});
}

Counter Percent(uint64_t busy_ticks, const Usage& usage) {
  return {.count = busy_ticks, .base = usage.now_ticks, .scale = 100};
}

}  // namespace

std::span<const char* const> CounterPaths() { return kPaths; }

std::map<uint64_t, Usage> UsageByLuid(const std::vector<std::vector<RawCounter>>& counters) {
  std::map<uint64_t, Usage> by_luid;
  for (size_t i = 0; i < std::min(counters.size(), std::size(kPaths)); ++i) {
    const auto path = static_cast<Path>(i);
    for (const RawCounter& raw : counters[i]) {
      const std::optional<CounterInstance> instance = ParseCounterInstance(raw.instance);
      if (!instance || !HasShapeOf(path, *instance) || raw.first_value < 0) continue;
      // Linked GPUs share a LUID, but only the first one's address is known.
      if (instance->physical_adapter == 0)
        AddInstance(path, *instance, raw, by_luid[instance->luid]);
    }
  }
  return by_luid;
}

void UsageMeter::Report(Usage usage, bool unified_memory, const ProcessLookup& lookup,
                        DeviceReport& report) {
  // An integrated GPU's "dedicated" memory is a token part of the machine's.
  if (unified_memory) {
    Add(Metric::kMemoryUsed, Missing{"the GPU has no dedicated memory"}, report);
  } else if (usage.memory.dedicated_bytes) {
    Add(Metric::kMemoryUsed, static_cast<double>(*usage.memory.dedicated_bytes), report);
  }
  if (usage.memory.shared_bytes) {
    Add(Metric::kSharedMemoryUsed, static_cast<double>(*usage.memory.shared_bytes), report);
  }
  if (usage.engine_types.empty()) {
    Add(Metric::kUtilization, Missing{"no process has opened an engine of this GPU"}, report);
  }

  NameEngines(usage);
  report.sum_clients = true;
  std::vector<Client>& clients = report.clients.emplace();
  for (const auto& [pid, process] : usage.processes) {
    Client client = {.id = pid, .process = lookup(pid)};
    if (!unified_memory) client.memory_bytes = process.memory.dedicated_bytes;
    client.shared_memory_bytes = process.memory.shared_bytes;
    for (const auto& [engine, ticks] : process.busy_ticks) {
      client.engines.push_back({engine_names_[engine], Percent(ticks, usage)});
    }
    clients.push_back(std::move(client));
  }
  ReportVideo(usage, report);
  last_ = std::move(usage);
}

// Engines of one type work side by side, so their times must not add up under one name.
void UsageMeter::NameEngines(const Usage& usage) {
  for (const auto& [engine, type] : usage.engine_types) {
    if (engine_names_.contains(engine)) continue;
    std::string name = type;
    const auto has_name = [&name](const auto& known) { return known.second == name; };
    for (int n = 1; std::ranges::any_of(engine_names_, has_name); ++n) {
      name = absl::StrCat(type, ".", n);
    }
    engine_names_[engine] = std::move(name);
  }
}

// Keeps a running total of the busiest engine's time, which outlasts the processes that add to it.
void UsageMeter::ReportVideo(const Usage& usage, DeviceReport& report) {
  constexpr std::pair<Metric, std::string_view> kKinds[] = {
      {Metric::kEncoderUtilization, "video_encode"}, {Metric::kDecoderUtilization, "video_decode"}};
  for (const auto& [metric, prefix] : kKinds) {
    std::optional<uint64_t> busiest;
    for (const auto& [engine, type] : usage.engine_types) {
      if (!type.starts_with(prefix)) continue;
      busiest = std::max(busiest.value_or(0), TicksBetween(last_, usage, engine));
    }
    if (busiest) Add(metric, Percent(video_ticks_[metric] += *busiest, usage), report);
  }
}

}  // namespace gpukit::windows
