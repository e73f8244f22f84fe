#include "policy/cost_points.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <tuple>
#include <utility>

namespace gpukit {

void GpuPoints::Put(const Point& point) {
  const int64_t key = point.first_ms >> shift_;
  // Nearly every sample belongs to the last point.
  auto found = points_.empty() ? points_.end() : std::prev(points_.end());
  if (found == points_.end() || found->first != key) {
    bool added = false;
    std::tie(found, added) = points_.try_emplace(key, point);
    if (added) return;
  }
  Point& into = found->second;
  if (point.first_ms < into.first_ms) into.after_gap = point.after_gap;
  into.first_ms = std::min(into.first_ms, point.first_ms);
  into.last_ms = std::max(into.last_ms, point.last_ms);
  for (size_t i = 0; i < into.values.size(); ++i) {
    const Point::Values& more = point.values[i];
    Point::Values& all = into.values[i];
    if (more.count == 0) continue;
    all = all.count == 0
              ? more
              : Point::Values{all.count + more.count, all.sum + more.sum,
                              std::min(all.least, more.least), std::max(all.most, more.most)};
  }
}

void GpuPoints::Add(const Gpu& gpu, int64_t unix_ms, bool after_gap) {
  Point point = {unix_ms, unix_ms, after_gap};
  for (size_t i = 0; i < point.values.size(); ++i) {
    const Value& value = gpu[kPlottedMetrics[i]];
    std::optional<double> number = value.fresh() ? std::optional(value.number) : std::nullopt;
    if (kPlottedMetrics[i] == Metric::kMemoryUsed) number = UsableMemoryOf(gpu).used;
    if (number) point.values[i] = {1, *number, *number, *number};
  }
  Put(point);
  while (points_.rbegin()->first - points_.begin()->first >= kMostPoints) {
    ++shift_;
    for (const auto& [key, old] : std::exchange(points_, {})) Put(old);
  }
}

std::vector<Point> GpuPoints::Finish() const {
  std::vector<Point> points;
  points.reserve(points_.size());
  for (const auto& [key, point] : points_) points.push_back(point);
  return points;
}

}  // namespace gpukit
