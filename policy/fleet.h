// The GPUs of a host, or of many hosts, in a few figures.

#ifndef GPUKIT_POLICY_FLEET_H_
#define GPUKIT_POLICY_FLEET_H_

#include <cstddef>
#include <optional>
#include <string>

#include "policy/health.h"
#include "policy/snapshot.h"

namespace gpukit {

// A sum over the GPUs that have a value.
struct Sum {
  double value = 0;
  size_t gpus = 0;

  std::optional<double> total() const { return gpus > 0 ? std::optional(value) : std::nullopt; }
  std::optional<double> mean() const;
  void Add(const Sum& other);
};

// A figure is whole if it is over all `gpus`.
struct Totals {
  size_t gpus = 0;
  Sum utilization_percent;
  Sum memory_used_bytes;  // These two are over the same GPUs.
  Sum memory_total_bytes;
  Sum power_watts;
  std::optional<double> hottest_celsius;

  void Add(const Totals& other);
};

struct HostSummary {
  Totals totals;
  Health::State health = Health::State::kUnknown;
  std::string problem;  // The worst, and the number of further ones. Empty if it is healthy.
};

HostSummary Summarize(const Snapshot& snapshot);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_FLEET_H_
