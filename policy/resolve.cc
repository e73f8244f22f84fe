#include "policy/resolve.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "policy/catalog.h"
#include "policy/priority.h"
#include "policy/processes.h"

namespace gpukit {
namespace {

struct Offer {
  Source source;
  std::string channel;
  Value value;
};
using Offers = std::vector<Offer>;

// The first fresh offer by priority, else the first seeded one, else the first excuse.
const Offer* Best(Metric metric, const Offers& offers, std::string_view channel) {
  const Offer* best = nullptr;
  for (const Source source : Priority(metric)) {
    for (const Offer& offer : offers) {
      if (offer.source != source || offer.channel != channel) continue;
      if (best == nullptr || offer.value.state > best->value.state) best = &offer;
    }
  }
  return best;
}

// Gives each source that has only engines its busiest one as the GPU's value.
void AddBusiestEngines(Offers& offers) {
  std::map<Source, Value> busiest;
  for (const Offer& offer : offers) {
    Value& best = busiest.try_emplace(offer.source, offer.value).first->second;
    if (std::pair(offer.value.state, offer.value.number) > std::pair(best.state, best.number)) {
      best = offer.value;
    }
  }
  for (const Offer& offer : offers) {
    if (offer.channel.empty()) busiest.erase(offer.source);
  }
  for (auto& [source, value] : busiest) offers.push_back({source, "", std::move(value)});
}

// Sources name engines differently, so all come from one: a mix would show an engine twice.
std::map<std::string, Value> ChooseEngines(const Offers& offers) {
  std::map<std::string, Value> chosen;
  Freshness chosen_state = Freshness::kUnavailable;
  for (const Source source : Priority(Metric::kUtilization)) {
    std::map<std::string, Value> engines;
    Freshness state = Freshness::kUnavailable;
    for (const Offer& offer : offers) {
      if (offer.source != source || offer.channel.empty()) continue;
      engines[offer.channel] = offer.value;
      state = std::max(state, offer.value.state);
    }
    if (state > chosen_state) {
      chosen = std::move(engines);
      chosen_state = state;
    }
  }
  return chosen;
}

void AddSensors(Metric metric, const Offers& offers, std::vector<Sensor>& sensors) {
  std::map<std::string_view, const Offer*> channels;
  for (const Offer& offer : offers) {
    if (!offer.channel.empty()) channels[offer.channel] = Best(metric, offers, offer.channel);
  }
  for (const auto& [name, best] : channels) {
    if (best != nullptr) sensors.push_back({metric, std::string(name), best->value});
  }
}

// No part of the memory is larger than the whole, which the catalog lists earlier.
Bounds BoundsFor(Metric metric, const Gpu& gpu) {
  static_assert(Metric::kMemoryTotal < Metric::kMemoryUsed &&
                Metric::kMemoryTotal < Metric::kMemoryFree);
  const Value& total = gpu[Metric::kMemoryTotal];
  if ((metric == Metric::kMemoryUsed || metric == Metric::kMemoryFree) && total.fresh()) {
    return {.max = total.number, .clamp_up_to = total.number * 1.05};
  }
  return Info(metric).bounds;
}

// Returns the engine totals of the sources that ask for them.
Offers ResolveProcesses(const ReportGroup& reports, Judge& judge, Gpu& gpu) {
  Offers engines;
  bool whole = false;
  for (const DeviceReport* report : reports) {
    if (gpu.processes_reason.empty()) gpu.processes_reason = report->clients_reason;
    if (!report->clients) continue;
    // Only NVML sees NVIDIA's compute clients, so the most trusted source with a say decides.
    whole |= gpu.processes_reason.empty();
    ClientTotals totals = SumClients(*report->clients, report->source, judge);
    MergeProcesses(std::move(totals.processes), gpu.processes);
    if (!report->sum_clients) continue;
    for (auto& [name, value] : totals.engines) {
      // The clients in sight say nothing about the others.
      if (!report->clients_reason.empty()) value = Value::Unavailable(report->clients_reason);
      engines.push_back({report->source, name, std::move(value)});
    }
  }
  if (whole) {
    gpu.processes_reason.clear();
  } else if (gpu.processes_reason.empty()) {
    gpu.processes_reason = "no source lists this GPU's processes";
  }
  return engines;
}

void DeriveValues(Gpu& gpu, bool free_was_offered) {
  if (!gpu[Metric::kActivity].fresh()) gpu[Metric::kActivity] = gpu[Metric::kUtilization];

  const Value& total = gpu[Metric::kMemoryTotal];
  const Value& used = gpu[Metric::kMemoryUsed];
  const Value& reserved = gpu[Metric::kMemoryReserved];
  // A source that disowns its figure for free memory has none that adds up.
  if (free_was_offered) return;
  if (!total.fresh() || !used.fresh()) {
    gpu[Metric::kMemoryFree] = total.fresh() ? used : total;
    return;
  }
  const double free = total.number - used.number - (reserved.fresh() ? reserved.number : 0);
  gpu[Metric::kMemoryFree] = Value::Fresh(std::max(free, 0.0), used.source);
}

}  // namespace

void ResolveValues(const ReportGroup& reports, std::string_view reason, Judge& judge, Gpu& gpu) {
  std::array<std::vector<const Reading*>, kMetricCount> readings;
  for (const DeviceReport* report : reports) {
    for (const Reading& reading : report->readings) {
      // The kernel's log does not come from the GPU, and may say why that is lost.
      if (gpu.state != DeviceState::kActive && reading.source != Source::kKernelLog) continue;
      readings[static_cast<size_t>(reading.metric)].push_back(&reading);
    }
  }
  Offers client_engines = ResolveProcesses(reports, judge, gpu);
  if (gpu.state != DeviceState::kActive) client_engines.clear();

  for (const MetricInfo& info : AllMetrics()) {
    const Bounds bounds = BoundsFor(info.metric, gpu);
    Offers offers;
    for (const Reading* reading : readings[static_cast<size_t>(info.metric)]) {
      offers.push_back({reading->source, reading->channel, judge.Rule(*reading, bounds)});
    }
    if (info.metric == Metric::kUtilization) {
      offers.insert(offers.end(), client_engines.begin(), client_engines.end());
      gpu.engines = ChooseEngines(offers);
      AddBusiestEngines(offers);
    } else {
      AddSensors(info.metric, offers, gpu.sensors);
    }
    const Offer* best = Best(info.metric, offers, "");
    gpu[info.metric] = best != nullptr ? best->value : Value::Unavailable(reason);
  }
  DeriveValues(gpu, !readings[static_cast<size_t>(Metric::kMemoryFree)].empty());
}

}  // namespace gpukit
