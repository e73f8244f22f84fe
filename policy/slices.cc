#include "policy/slices.h"

#include <algorithm>
#include <tuple>

namespace gpukit {
namespace {

uint32_t CountOn(const Slices& slices, const std::string& gpu) {
  const auto found = slices.find(gpu);
  return found == slices.end() ? 0 : found->second;
}

uint32_t Largest(const Slices& slices) {
  uint32_t largest = 0;
  for (const auto& [gpu, count] : slices) largest = std::max(largest, count);
  return largest;
}

// 0 if there is no such number.
size_t GpusFor(const Slices& sizes, uint32_t count) {
  for (size_t gpus = 1; gpus <= sizes.size(); ++gpus) {
    if (count % gpus == 0 && count / gpus <= Largest(sizes)) return gpus;
  }
  return 0;
}

}  // namespace

Slices PlaceSlices(const Slices& sizes, const Slices& free, const Slices& kept, uint32_t count) {
  const size_t gpus = GpusFor(sizes, count);
  if (gpus == 0 || count == 0) return {};
  const auto part = static_cast<uint32_t>(count / gpus);
  std::vector<std::tuple<bool, uint32_t, std::string>> candidates;
  for (const auto& [gpu, room] : free) {
    if (room >= part) candidates.emplace_back(!kept.contains(gpu), room, gpu);
  }
  if (candidates.size() < gpus) return {};
  std::ranges::sort(candidates);
  Slices chosen;
  for (size_t i = 0; i < gpus; ++i) chosen[std::get<2>(candidates[i])] = part;
  const bool keeps = std::ranges::all_of(
      kept, [&](const auto& one) { return one.second <= CountOn(chosen, one.first); });
  return keeps ? chosen : Slices();
}

bool IsPlacement(const Slices& sizes, const Slices& chosen) {
  const uint32_t part = Largest(chosen);
  return part > 0 && GpusFor(sizes, part * chosen.size()) == chosen.size() &&
         std::ranges::all_of(chosen, [&](const auto& one) {
           return one.second == part && part <= CountOn(sizes, one.first);
         });
}

std::map<std::string, PodGrant> GrantPods(const Slices& sizes,
                                          const std::map<std::string, PodHolding>& pods) {
  const bool shares = std::ranges::any_of(
      pods, [](const auto& pod) { return pod.second.share > 0 && !pod.second.memory.empty(); });
  std::map<std::string, PodGrant> grants;
  for (const auto& [name, pod] : pods) {
    if (pod.memory.empty()) continue;
    PodGrant& grant = grants[name];
    grant.slices = Largest(pod.memory);
    for (const auto& [gpu, count] : pod.memory) grant.gpus.push_back(gpu);
    const uint32_t percentage =
        100 * grant.slices / std::max(CountOn(sizes, grant.gpus.front()), grant.slices);
    if (shares)
      grant.share = std::clamp<uint32_t>(pod.share > 0 ? pod.share : percentage, 1, kSharesOfGpu);
  }
  return grants;
}

}  // namespace gpukit
