#include "exporters/top/history.h"

#include <algorithm>
#include <functional>
#include <string>

namespace gpukit::top {
namespace {

// By id, since a recording may span runs that numbered the GPUs differently.
size_t Key(const Gpu& gpu) {
  return gpu.identity.id.empty() ? gpu.index : std::hash<std::string>()(gpu.identity.id);
}

}  // namespace

std::optional<double> Level::share() const {
  if (!value || !full || *full <= 0) return std::nullopt;
  return std::clamp(*value / *full, 0.0, 1.0);
}

Level LevelOf(const Gpu& gpu, Series series) {
  const auto known = [&](Metric metric) {
    return gpu[metric].fresh() ? std::optional(gpu[metric].number) : std::nullopt;
  };
  switch (series) {
    case Series::kUtilization:
      return {"GPU", known(Metric::kUtilization), 100};
    case Series::kMemory: {
      const UsableMemory memory = UsableMemoryOf(gpu);
      return {memory.shared ? "SHR" : "MEM", memory.used, memory.total};
    }
    case Series::kPower:
      return {"PWR", known(Metric::kPower), known(Metric::kPowerLimit)};
    case Series::kTemperature:
      break;
  }
  return {"TEMP", known(Metric::kTemperature), 100};
}

std::shared_ptr<const History::Moment> History::Reduce(const Snapshot& snapshot) {
  auto moment = std::make_shared<Moment>(Moment{snapshot.unix_ms});
  for (const Gpu& gpu : snapshot.gpus) {
    Point& point = moment->points.emplace_back(Point{Key(gpu)});
    for (size_t i = 0; i < kSeriesCount; ++i) {
      point.values[i] = LevelOf(gpu, static_cast<Series>(i)).value;
    }
  }
  return moment;
}

void History::Add(const Snapshot& snapshot) {
  if (moments_.size() == kCapacity) moments_.pop_back();
  moments_.push_front(Reduce(snapshot));
}

void History::AddOlder(const Snapshot& snapshot) {
  if (moments_.size() < kCapacity) moments_.push_back(Reduce(snapshot));
}

std::vector<std::optional<double>> History::Latest(const Gpu& gpu, Series series,
                                                   size_t count) const {
  const size_t key = Key(gpu);
  std::vector<std::optional<double>> values(std::min(count, size()));
  for (size_t i = 0; i < values.size(); ++i) {
    const std::vector<Point>& points = moments_[i]->points;
    const auto point = std::ranges::find(points, key, &Point::gpu_key);
    if (point != points.end()) values[i] = point->values[static_cast<size_t>(series)];
  }
  return values;
}

std::optional<int64_t> History::Seconds(size_t count) const {
  count = std::min(count, size());
  if (count == 0) return std::nullopt;
  const int64_t first = moments_[count - 1]->unix_ms;
  const int64_t last = moments_.front()->unix_ms;
  if (first <= 0 || last < first) return std::nullopt;
  return (last - first) / 1000;
}

}  // namespace gpukit::top
