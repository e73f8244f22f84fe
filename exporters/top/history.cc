#include "exporters/top/history.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <string>
#include <utility>

namespace gpukit::top {
namespace {

// Bounds a step, whatever ids a host makes up.
constexpr size_t kMostPassingGpus = 64;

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

void History::Tally::Add(const Tally& other) {
  if (other.count == 0) return;
  peak = count == 0 ? other.peak : std::max(peak, other.peak);
  sum += other.sum;
  count += other.count;
}

std::optional<double> History::Tally::mean() const {
  return count > 0 ? std::optional(static_cast<double>(sum) / count) : std::nullopt;
}

History::Tally History::Stretch::Of(size_t gpu_key, Series series) const {
  const auto point = std::ranges::find(points, gpu_key, &Point::gpu_key);
  return point == points.end() ? Tally() : point->tallies[static_cast<size_t>(series)];
}

void History::Add(const Snapshot& snapshot) {
  // A damaged recording may hold any time and any number.
  const int64_t now_ms = std::clamp<int64_t>(snapshot.unix_ms, 0, int64_t{1} << 52);
  Stretch sample = {now_ms, now_ms};
  sample.points.reserve(snapshot.gpus.size());
  for (const Gpu& gpu : snapshot.gpus) {
    Point& point = sample.points.emplace_back(Point{Key(gpu)});
    for (size_t i = 0; i < kSeriesCount; ++i) {
      const std::optional<double> value = LevelOf(gpu, static_cast<Series>(i)).value;
      if (!value) continue;
      const auto number = static_cast<float>(std::clamp(*value, -1e20, 1e20));
      point.tallies[i] = {number, number, 1};
    }
  }
  AddToSteps(sample);
  if (samples_.size() == detail_.samples) samples_.pop_back();
  samples_.push_front(std::make_shared<Stretch>(std::move(sample)));
}

void History::AddToSteps(const Stretch& sample) {
  const int64_t step_ms = detail_.step.count();
  if (steps_.empty() || steps_.front()->last_ms > sample.last_ms ||
      steps_.front()->last_ms / step_ms != sample.last_ms / step_ms) {
    if (std::cmp_greater(steps_.size(), kLongest / detail_.step)) steps_.pop_back();
    steps_.push_front(std::make_shared<Stretch>(sample));
    return;
  }
  Stretch step = *steps_.front();  // Copies of this history share the old one.
  step.last_ms = sample.last_ms;
  for (const Point& point : sample.points) {
    const auto known = std::ranges::find(step.points, point.gpu_key, &Point::gpu_key);
    if (known != step.points.end()) {
      for (size_t i = 0; i < kSeriesCount; ++i) known->tallies[i].Add(point.tallies[i]);
    } else if (step.points.size() < 2 * sample.points.size() + kMostPassingGpus) {
      step.points.push_back(point);
    }
  }
  steps_.front() = std::make_shared<Stretch>(std::move(step));
}

int64_t History::UsualIntervalMs() const {
  constexpr size_t kLatest = 9;
  std::vector<int64_t> intervals;
  for (size_t i = 1; i < std::min(samples_.size(), kLatest + 1); ++i) {
    intervals.push_back(samples_[i - 1]->last_ms - samples_[i]->last_ms);
  }
  std::ranges::sort(intervals);
  return intervals.empty() ? 0 : intervals[(intervals.size() - 1) / 2];
}

Trace History::Read(const Gpu& gpu, Series series, Window window, size_t columns) const {
  if (samples_.empty()) return {};
  const size_t key = Key(gpu);
  const int64_t now_ms = samples_.front()->last_ms;
  int64_t first_ms = now_ms;
  Tally all;
  std::vector<Tally> tallies(columns);

  if (window == Window::zero()) {
    for (size_t i = 0; i < std::min(columns, samples_.size()); ++i) {
      all.Add(tallies[i] = samples_[i]->Of(key, series));
      first_ms = samples_[i]->first_ms;
    }
  } else {
    const int64_t since_ms = now_ms - window.count();
    const bool samples_reach = samples_.size() < detail_.samples ||
                               samples_.back()->first_ms <= since_ms + UsualIntervalMs();
    const Stretches& stretches = samples_reach ? samples_ : steps_;
    // Columns are fixed in time, so that a graph moves without changing its shape.
    const int64_t column_ms =
        std::max<int64_t>(window.count() / std::max<int64_t>(std::ssize(tallies), 1), 1);
    const auto column = [&](int64_t ms) { return now_ms / column_ms - ms / column_ms; };
    const int64_t gap_ms = 3 * UsualIntervalMs();
    for (size_t i = 0; i < stretches.size(); ++i) {
      const Stretch& stretch = *stretches[i];
      if (stretch.last_ms <= since_ms || stretch.last_ms > first_ms) break;
      first_ms = stretch.first_ms;
      const Tally tally = stretch.Of(key, series);
      all.Add(tally);
      // It also stands for the columns since the one before it, unless sampling had stopped.
      int64_t last = column(first_ms);
      if (i + 1 < stretches.size() && first_ms - stretches[i + 1]->last_ms <= gap_ms) {
        last = std::max(last, column(stretches[i + 1]->last_ms) - 1);
      }
      for (int64_t x = column(stretch.last_ms); x <= last && x < std::ssize(tallies); ++x) {
        tallies[x].Add(tally);
      }
    }
  }

  Trace trace = {.mean = all.mean(),
                 .seconds = first_ms > 0 ? std::max<int64_t>(now_ms - first_ms, 0) / 1000 : 0};
  if (all.count > 0) trace.peak = all.peak;
  for (const Tally& tally : tallies) trace.columns.push_back(tally.mean());
  return trace;
}

}  // namespace gpukit::top
