// One verdict on a GPU, whatever its vendor. docs/guide/health.md lists the rules.

#ifndef GPUKIT_POLICY_HEALTH_H_
#define GPUKIT_POLICY_HEALTH_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/snapshot.h"

namespace gpukit {

struct Health {
  // A later one is worse.
  enum class State : uint8_t { kOk, kUnknown, kDegraded, kFailed };

  struct Reason {
    State state;
    std::string code;  // In snake_case, for scripts and labels.
    std::string text;
    std::string_view remedy;
  };

  State state = State::kOk;
  std::vector<Reason> reasons;  // The worst first.
};

inline constexpr Health::State kHealthStates[] = {Health::State::kOk, Health::State::kDegraded,
                                                  Health::State::kFailed, Health::State::kUnknown};

// The verdict depends only on the GPU's values, so a recording or another machine gives the same.
Health HealthOf(const Gpu& gpu);

// Of all GPUs together. The reasons are only those that belong to none of them.
Health HealthOf(const Snapshot& snapshot, std::optional<size_t> expected_gpus);

// Whether an active GPU has any value that only a working driver gives.
bool HasReadings(const Gpu& gpu);

// The texts of its reasons.
std::string Summary(const Health& health);

std::string_view Name(Health::State state);

// As monitoring plug-ins exit: 0 ok, 1 degraded, 2 failed, 3 unknown.
int PluginStatus(Health::State state);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_HEALTH_H_
