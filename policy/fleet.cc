#include "policy/fleet.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace gpukit {
namespace {

Sum SumOf(const Value& value) { return value.fresh() ? Sum{value.number, 1} : Sum(); }

Totals TotalsOf(const Gpu& gpu) {
  Totals totals = {.gpus = 1,
                   .utilization_percent = SumOf(gpu[Metric::kUtilization]),
                   .power_watts = SumOf(gpu[Metric::kPower]),
                   .hottest_celsius = SumOf(gpu[Metric::kTemperature]).total()};
  if (const UsableMemory memory = UsableMemoryOf(gpu); memory.used && memory.total) {
    totals.memory_used_bytes = {*memory.used, 1};
    totals.memory_total_bytes = {*memory.total, 1};
  }
  return totals;
}

}  // namespace

std::optional<double> Sum::mean() const {
  return gpus > 0 ? std::optional(value / static_cast<double>(gpus)) : std::nullopt;
}

void Sum::Add(const Sum& other) {
  value += other.value;
  gpus += other.gpus;
}

void Totals::Add(const Totals& other) {
  gpus += other.gpus;
  utilization_percent.Add(other.utilization_percent);
  memory_used_bytes.Add(other.memory_used_bytes);
  memory_total_bytes.Add(other.memory_total_bytes);
  power_watts.Add(other.power_watts);
  hottest_celsius = std::max(hottest_celsius, other.hottest_celsius);
}

HostSummary Summarize(const Snapshot& snapshot) {
  Health all = HealthOf(snapshot, std::nullopt);
  HostSummary summary = {.health = all.state};
  for (const Gpu& gpu : snapshot.gpus) {
    summary.totals.Add(TotalsOf(gpu));
    if (all.state == Health::State::kOk) continue;
    for (Health::Reason& reason : HealthOf(gpu).reasons) {
      reason.text = absl::StrCat("GPU ", gpu.index, ": ", reason.text);
      all.reasons.push_back(std::move(reason));
    }
  }
  if (all.reasons.empty()) return summary;
  summary.problem = std::ranges::max_element(all.reasons, {}, &Health::Reason::state)->text;
  if (all.reasons.size() > 1) absl::StrAppend(&summary.problem, " (+", all.reasons.size() - 1, ")");
  return summary;
}

}  // namespace gpukit
