// What a run, or the time of a recording, has cost. docs/reference/cost.md defines each figure.
// Strings are raw bytes, as in a snapshot.

#ifndef GPUKIT_POLICY_COST_H_
#define GPUKIT_POLICY_COST_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/catalog.h"
#include "policy/health.h"
#include "policy/snapshot.h"

namespace gpukit {

// A number, and for how long its source gave values. Nothing is made up for the rest of the time.
struct Figure {
  double value = 0;
  double seconds = 0;

  // Whether it stands for all of a time, within a hundredth.
  bool Covers(double whole_seconds) const { return seconds >= 0.99 * whole_seconds; }
};

enum class Stat : uint8_t {
  kEnergy,
  kMeanPower,
  kMeanUtilization,
  kPeakMemory,
  kPeakTemperature,
  kIdleTime,
  kThrottledTime,
  kXidErrors,
  kEccUncorrected,
  kEccCorrected,
};
inline constexpr size_t kStatCount = static_cast<size_t>(Stat::kEccCorrected) + 1;

struct StatInfo {
  Stat stat;
  std::string_view name;   // In JSON.
  std::string_view label;  // For people.
  Unit unit;
};

// In the order of the enumeration.
inline constexpr StatInfo kStats[kStatCount] = {
    {Stat::kEnergy, "energy_joules", "Energy", Unit::kJoules},
    {Stat::kMeanPower, "mean_power_watts", "Mean power", Unit::kWatts},
    {Stat::kMeanUtilization, "mean_utilization_percent", "Mean util", Unit::kPercent},
    {Stat::kPeakMemory, "peak_memory_bytes", "Peak memory", Unit::kBytes},
    {Stat::kPeakTemperature, "peak_temperature_celsius", "Peak temp", Unit::kCelsius},
    {Stat::kIdleTime, "idle_seconds", "Idle", Unit::kSeconds},
    {Stat::kThrottledTime, "throttled_seconds", "Throttled", Unit::kSeconds},
    {Stat::kXidErrors, "xid_errors", "Xid", Unit::kCount},
    {Stat::kEccUncorrected, "ecc_uncorrected_errors", "ECC uncorr", Unit::kCount},
    {Stat::kEccCorrected, "ecc_corrected_errors", "ECC corr", Unit::kCount},
};

// A figure is unset if it is unknown.
struct Figures {
  std::array<std::optional<Figure>, kStatCount> all;

  const std::optional<Figure>& operator[](Stat stat) const {
    return all[static_cast<size_t>(stat)];
  }
  std::optional<Figure>& operator[](Stat stat) { return all[static_cast<size_t>(stat)]; }
};

// What a measured program's own processes did on a GPU. No source tells their energy.
struct ProgramCost {
  size_t processes = 0;
  Figures figures;            // At most the mean utilization and the peak memory.
  bool shared = false;        // Other processes used the GPU too.
  bool unattributed = false;  // Some processes could not be told to be the program's or not.
};

inline constexpr Metric kPlottedMetrics[] = {Metric::kUtilization, Metric::kPower,
                                             Metric::kMemoryUsed, Metric::kTemperature};

// The samples of a stretch of time, for a plot.
struct Point {
  struct Values {
    uint64_t count = 0;  // The others mean nothing if this is 0.
    double sum = 0;
    double least = 0;
    double most = 0;
  };

  int64_t first_ms = 0;
  int64_t last_ms = 0;
  bool after_gap = false;
  std::array<Values, std::size(kPlottedMetrics)> values;
};

struct GpuCost {
  std::string host;
  int index = 0;
  Identity identity;
  double seconds = 0;  // For how long its host was watched.
  Figures figures;
  bool energy_from_power = false;  // Some of the energy is sampled power times time.
  std::optional<double> memory_total_bytes;
  Health::State worst_health = Health::State::kOk;
  std::string processes_reason;  // Why its list of processes was ever incomplete.
  std::optional<ProgramCost> program;
  std::vector<Point> points;  // By time; a few hundred at most.
};

// What a user or a job has held. Held time that is neither used nor wasted is unknown.
struct OwnerCost {
  std::string user;     // Empty if unknown.
  std::string job;      // As NameOf gives it; empty in the list of users.
  bool others = false;  // Stands for all that are past the limit of the list.
  int64_t first_ms = 0;
  int64_t last_ms = 0;
  double held_seconds = 0;  // These are times a share of a GPU.
  double used_seconds = 0;
  double wasted_seconds = 0;
  std::optional<Figure> energy_joules;  // Its `seconds` are a part of `held_seconds`.
};

struct Event {
  int64_t unix_ms = 0;
  std::string host;
  std::optional<int> gpu;
  Health::State state = Health::State::kOk;
  std::string code;  // In snake_case.
  std::string text;
};

struct Cost {
  bool demo = false;
  uint64_t snapshots = 0;
  int64_t from_ms = 0;
  int64_t to_ms = 0;
  double seconds = 0;  // Without the gaps; each host's time counts.
  std::vector<std::string> hosts;
  std::vector<GpuCost> gpus;
  std::optional<double> energy_joules;  // Of all GPUs, as far as it is known.
  bool energy_is_whole = false;
  bool has_owners = false;       // Not for a measured program.
  std::vector<OwnerCost> users;  // The most held time first.
  std::vector<OwnerCost> jobs;
  std::vector<Event> events;
  uint64_t events_left_out = 0;
  std::vector<std::string> notes;  // What else qualifies the figures.
};

}  // namespace gpukit

#endif  // GPUKIT_POLICY_COST_H_
