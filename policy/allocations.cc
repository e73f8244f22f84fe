#include "policy/allocations.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"

namespace gpukit {
namespace {

auto Key(const Allocation& allocation) {
  return std::tie(allocation.workload, allocation.resource, allocation.partition);
}

void Add(Allocation allocation, Gpu& gpu) {
  if (!gpu.allocations) gpu.allocations.emplace();
  std::vector<Allocation>& all = *gpu.allocations;
  const auto place = std::ranges::lower_bound(all, Key(allocation), {}, Key);
  if (place != all.end() && Key(*place) == Key(allocation)) {
    place->units += allocation.units;
  } else {
    all.insert(place, std::move(allocation));
  }
}

// The GPUs that a scheduler counts. None where that is in doubt: it would count partitions too, and
// only one vendor's GPUs.
std::span<Gpu> Numbered(std::span<Gpu> gpus) {
  const auto partitioned = [](const Gpu& gpu) { return !gpu.partitions.empty(); };
  if (gpus.empty() || std::ranges::any_of(gpus, partitioned)) return {};
  const Identity& first = gpus.front().identity;
  const auto other = std::ranges::find_if(
      gpus, [&](const Gpu& gpu) { return gpu.identity.driver != first.driver; });
  if (other != gpus.end() && first.driver != "nvidia") return {};
  return {gpus.begin(), other};
}

// False if the claim is of a GPU, but does not tell which.
bool Assign(const Claim& claim, std::span<Gpu> gpus) {
  const std::string& device = claim.device;
  if (device.empty()) return false;
  for (Gpu& gpu : gpus) {
    const bool named =
        absl::EqualsIgnoreCase(device, gpu.identity.id) || device == gpu.identity.uuid;
    const auto partition = std::ranges::find_if(gpu.partitions, [&](const Partition& each) {
      return each.uuid == device ||
             (named && claim.gpu_instance && each.gpu_instance == claim.gpu_instance);
    });
    if (!named && partition == gpu.partitions.end()) continue;
    Allocation allocation = claim.allocation;
    if (partition != gpu.partitions.end()) allocation.partition = partition->id;
    Add(std::move(allocation), gpu);
    return true;
  }
  if (size_t number = 0; absl::SimpleAtoi(device, &number)) {
    const std::span<Gpu> numbered = Numbered(gpus);
    if (number < numbered.size()) Add(claim.allocation, numbered[number]);
    return number < numbered.size();
  }
  // A UUID is unknown while NVIDIA's driver does not answer. The rest are other kinds of device.
  return !device.starts_with("GPU-") && !device.starts_with("MIG-");
}

}  // namespace

void AssignClaims(std::span<const DeviceReport> reports, std::span<Gpu> gpus) {
  bool answered = false;
  bool all_placed = true;
  for (const DeviceReport& report : reports) {
    if (!report.claims) continue;
    answered = true;
    for (const Claim& claim : *report.claims) all_placed &= Assign(claim, gpus);
  }
  if (!answered || !all_placed) return;
  for (Gpu& gpu : gpus) {
    if (!gpu.allocations) gpu.allocations.emplace();
  }
}

}  // namespace gpukit
