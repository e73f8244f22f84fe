#ifndef GPUKIT_EXPORTERS_TOP_HISTORY_H_
#define GPUKIT_EXPORTERS_TOP_HISTORY_H_

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "policy/snapshot.h"

namespace gpukit::top {

// What has a gauge and a graph.
enum class Series : uint8_t { kUtilization, kMemory, kPower, kTemperature };
inline constexpr size_t kSeriesCount = 4;

// Where a series stands now.
struct Level {
  std::string_view label;
  std::optional<double> value;
  std::optional<double> full;  // Where the gauge ends.

  std::optional<double> share() const;
};

// A GPU without memory of its own shows the shared memory.
Level LevelOf(const Gpu& gpu, Series series);

// How far back a graph reaches. Zero is one sample for each column.
using Window = std::chrono::milliseconds;

// A series over a stretch of time.
struct Trace {
  std::vector<std::optional<double>> columns;  // Each one's mean, the latest first.
  std::optional<double> mean;                  // Of all samples.
  std::optional<double> peak;
  int64_t seconds = 0;  // From the first sample to the last.
};

// The series of one machine: its latest samples, and an hour in steps. Cheap to copy.
class History {
 public:
  static constexpr Window kLongest = std::chrono::hours(1);

  struct Detail {
    size_t samples;
    Window step;
  };
  static constexpr Detail kFine = {300, std::chrono::seconds(10)};  // As wide as a graph.
  static constexpr Detail kCoarse = {60, std::chrono::minutes(1)};  // For each of many hosts.

  History() = default;
  explicit History(Detail detail) : detail_(detail) {}

  void Add(const Snapshot& snapshot);

  // In at most `columns` columns. A window ends where the clock stepped back.
  Trace Read(const Gpu& gpu, Series series, Window window, size_t columns) const;

 private:
  struct Tally {
    float sum = 0;
    float peak = 0;
    uint32_t count = 0;

    void Add(const Tally& other);
    std::optional<double> mean() const;
  };
  struct Point {
    size_t gpu_key;
    std::array<Tally, kSeriesCount> tallies;
  };
  // One sample, or those of one step.
  struct Stretch {
    int64_t first_ms;
    int64_t last_ms;
    std::vector<Point> points;

    Tally Of(size_t gpu_key, Series series) const;
  };
  using Stretches = std::deque<std::shared_ptr<const Stretch>>;  // The latest first.

  void AddToSteps(const Stretch& sample);
  int64_t UsualIntervalMs() const;

  Detail detail_ = kFine;
  Stretches samples_;
  Stretches steps_;
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_HISTORY_H_
