// Counts what a tenant holds against its limits.

#ifndef GPUKIT_POLICY_LEDGER_H_
#define GPUKIT_POLICY_LEDGER_H_

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

#include "policy/tenant.h"

namespace gpukit {

struct Resource {
  enum class Kind : uint8_t { kVideoMemory, kPinnedMemory, kFabricMemory, kObjects, kDescriptors };

  Kind kind = Kind::kObjects;
  uint32_t gpu = 0;  // Tells one GPU's video or fabric memory from another's; otherwise 0.
};

class Ledger {
 public:
  explicit Ledger(const TenantLimits& limits) : limits_(limits) {}

  // What is held stays held, also above a lowered limit.
  void set_limits(const TenantLimits& limits) { limits_ = limits; }

  uint64_t Limit(Resource resource) const {
    switch (resource.kind) {
      case Resource::Kind::kVideoMemory:
        return limits_.memory_bytes.value_or(UINT64_MAX);
      case Resource::Kind::kPinnedMemory:
        return limits_.pinned_bytes;
      case Resource::Kind::kFabricMemory:
        return limits_.fabric_bytes.value_or(
            2 * std::min(limits_.memory_bytes.value_or(UINT64_MAX), UINT64_MAX / 2));
      case Resource::Kind::kObjects:
        return limits_.objects;
      case Resource::Kind::kDescriptors:
        return limits_.descriptors;
    }
    return 0;
  }

  uint64_t Held(Resource resource) const {
    const auto found = held_.find({resource.kind, resource.gpu});
    return found == held_.end() ? 0 : found->second;
  }

  // How much more may be taken, if no more than `capacity` exists.
  uint64_t Room(Resource resource, uint64_t capacity = UINT64_MAX) const {
    const uint64_t limit = std::min(Limit(resource), capacity);
    return limit - std::min(limit, Held(resource));
  }

  // What is left of its guarantee on a GPU, and how much it holds beyond that.
  uint64_t Unclaimed(uint32_t gpu) const {
    const uint64_t guaranteed = limits_.guaranteed_bytes.value_or(0);
    return guaranteed - std::min(guaranteed, Held({Resource::Kind::kVideoMemory, gpu}));
  }
  uint64_t Excess(uint32_t gpu) const {
    const uint64_t held = Held({Resource::Kind::kVideoMemory, gpu});
    return held - std::min(held, limits_.guaranteed_bytes.value_or(0));
  }

  // `amount` is at most Room.
  void Take(Resource resource, uint64_t amount) { held_[{resource.kind, resource.gpu}] += amount; }

  // `amount` is at most Held.
  void Give(Resource resource, uint64_t amount) { held_[{resource.kind, resource.gpu}] -= amount; }

  // Without the counts of calls.
  TenantUsage Usage() const {
    TenantUsage usage{.pinned_bytes = Held({Resource::Kind::kPinnedMemory}),
                      .objects = Held({Resource::Kind::kObjects}),
                      .descriptors = Held({Resource::Kind::kDescriptors})};
    for (const auto& [key, amount] : held_) {
      if (key.first == Resource::Kind::kVideoMemory) usage.memory_bytes += amount;
    }
    return usage;
  }

 private:
  TenantLimits limits_;
  std::map<std::pair<Resource::Kind, uint32_t>, uint64_t> held_;
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_LEDGER_H_
