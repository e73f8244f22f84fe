#include "policy/merger.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "policy/allocations.h"
#include "policy/match.h"
#include "policy/resolve.h"

namespace gpukit {
namespace {

void FillIn(std::string& field, const std::string& value) {
  if (field.empty()) field = value;
}

// Everything that is taken as it stands, from the first source that has it.
Gpu Describe(const std::string& id, const ReportGroup& reports) {
  Gpu gpu;
  Identity& identity = gpu.identity;
  identity.id = id;
  for (const DeviceReport* report : reports) {
    const Identity& other = report->identity;
    FillIn(identity.uuid, other.uuid);
    FillIn(identity.vendor, other.vendor);
    FillIn(identity.name, other.name);
    FillIn(identity.driver, other.driver);
    identity.unified_memory |= other.unified_memory;
    identity.properties.insert(other.properties.begin(), other.properties.end());
    gpu.state = std::max(gpu.state, report->state);
    gpu.age_ms = std::max<int64_t>(
        gpu.age_ms, std::chrono::ceil<std::chrono::milliseconds>(report->age).count());
    if (gpu.partitions.empty()) gpu.partitions = report->partitions;
    if (!gpu.throttle_reasons) gpu.throttle_reasons = report->throttle_reasons;
  }
  const auto pci_id = identity.properties.find("pci_id");
  FillIn(identity.name, pci_id != identity.properties.end() ? pci_id->second : id);
  if (gpu.state != DeviceState::kActive) gpu.throttle_reasons.reset();
  return gpu;
}

// What keeps a GPU from being read as a whole, if anything does.
std::string_view Obstacle(const Gpu& gpu, const ReportGroup& reports, const Round& round) {
  if (gpu.state == DeviceState::kSuspended) return "the GPU is suspended";
  for (const DeviceReport* report : reports) {
    if (report->state == gpu.state && !report->reason.empty()) return report->reason;
  }
  if (gpu.state == DeviceState::kLost) return "the GPU is lost";
  // A card on another driver, such as nouveau, is none of that back end's business.
  for (const BackendStatus& backend : round.backends) {
    const std::string& vendor = backend.sole_source_for_vendor;
    if (backend.state != BackendStatus::State::kOk && !vendor.empty() &&
        vendor == gpu.identity.vendor && gpu.identity.driver != "nouveau") {
      return backend.message;
    }
  }
  return "";
}

}  // namespace

std::vector<Gpu> Merger::Merge(const Round& round) {
  std::vector<Gpu> gpus;
  const std::map<std::string, ReportGroup> by_id = GroupByGpu(round.devices);
  std::vector<std::pair<std::string, ReportGroup>> groups(by_id.begin(), by_id.end());
  std::ranges::stable_partition(groups, [](const auto& group) {
    return std::ranges::any_of(group.second, [](const DeviceReport* report) {
      return report->identity.driver == "nvidia";
    });
  });
  for (const auto& [id, reports] : groups) {
    const auto next_index = static_cast<int>(histories_.size());
    History& history = histories_.try_emplace(id, History{next_index}).first->second;

    Gpu gpu = Describe(id, reports);
    gpu.index = history.index;
    const std::string_view obstacle = Obstacle(gpu, reports, round);
    ResolveValues(reports, obstacle.empty() ? "no sensor" : obstacle, history.judge, gpu);
    if (gpu.processes.empty() && gpu.state == DeviceState::kActive && !obstacle.empty()) {
      gpu.processes_reason = obstacle;
    }
    if (Value& energy = gpu[Metric::kEnergy]; energy.fresh()) {
      energy.number = history.energy.Update(energy.number, energy.source, round.monotonic_ns);
    }
    gpus.push_back(std::move(gpu));
  }
  AssignClaims(round.devices, gpus);
  for (auto& [id, history] : histories_) history.judge.EndRound();
  std::ranges::sort(gpus, {}, &Gpu::index);
  return gpus;
}

}  // namespace gpukit
