#ifndef GPUKIT_EXPORTERS_TOP_HISTORY_H_
#define GPUKIT_EXPORTERS_TOP_HISTORY_H_

#include <array>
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

// The series of one machine's latest snapshots. Cheap to copy.
class History {
 public:
  // As many as a graph is wide.
  static constexpr size_t kCapacity = 300;

  void Add(const Snapshot& snapshot);
  void AddOlder(const Snapshot& snapshot);

  size_t size() const { return moments_.size(); }

  // Up to `count` values, the latest first.
  std::vector<std::optional<double>> Latest(const Gpu& gpu, Series series, size_t count) const;

  // The time from the first of those to the last. Nullopt if a clock was missing or stepped back.
  std::optional<int64_t> Seconds(size_t count) const;

 private:
  struct Point {
    size_t gpu_key;
    std::array<std::optional<float>, kSeriesCount> values;
  };
  struct Moment {
    int64_t unix_ms;
    std::vector<Point> points;
  };

  static std::shared_ptr<const Moment> Reduce(const Snapshot& snapshot);

  std::deque<std::shared_ptr<const Moment>> moments_;  // The latest first.
};

}  // namespace gpukit::top

#endif  // GPUKIT_EXPORTERS_TOP_HISTORY_H_
