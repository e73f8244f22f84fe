#ifndef GPUKIT_POLICY_COST_FIGURES_H_
#define GPUKIT_POLICY_COST_FIGURES_H_

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "policy/cost.h"
#include "policy/snapshot.h"

namespace gpukit {

// Adds up one GPU's figures. A sample stands for the time since the one before.
class GpuFigures {
 public:
  // `seconds` is 0 if no sample comes right before this one. Returns the joules of that time.
  std::optional<double> Add(const Gpu& gpu, double seconds);

  // Sets `figures` and `energy_from_power`.
  void Finish(GpuCost& cost) const;

  double count(Stat stat) const { return sums_[stat] ? sums_[stat]->value : 0; }

 private:
  // The last count of energy, and what has been put down to the time since.
  struct Anchor {
    double joules = 0;
    double seconds_since = 0;
    Figure estimated;
  };

  std::optional<double> AddEnergy(const Gpu& gpu, double seconds);
  void AddThrottling(const Gpu& gpu, double seconds);
  void AddErrors(const Gpu& gpu, double seconds);

  Figures sums_;  // Means are not yet divided by their time.
  std::optional<Anchor> anchor_;
  std::optional<double> last_watts_;
  std::optional<Figure> power_integral_;
  double estimated_seconds_ = 0;
  std::vector<double> throttled_counts_;
  std::array<std::optional<double>, 3> error_counts_;
};

// Whether a process is the measured program's. Unset if that cannot be told.
using IsOwnProcess = std::function<std::optional<bool>(int64_t pid)>;

// Adds up what a program's processes do on one GPU.
class ProgramFigures {
 public:
  void Add(const Gpu& gpu, double seconds, const IsOwnProcess& is_own);
  ProgramCost Finish() const;

 private:
  ProgramCost cost_;
  std::vector<int64_t> last_pids_;
  bool measured_memory_ = false;
  bool measured_utilization_ = false;
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_COST_FIGURES_H_
