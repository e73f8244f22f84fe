#include "exporters/cost/plot.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "exporters/common/format.h"
#include "policy/catalog.h"

namespace gpukit {
namespace {

constexpr double kWidth = 560;
constexpr double kHeight = 136;
constexpr double kLeft = 62;
constexpr double kRight = kWidth - 18;
constexpr double kTop = 10;
constexpr double kBottom = kHeight - 22;

struct Scale {
  int64_t from_ms;
  int64_t span_ms;
  double top;

  double X(int64_t ms) const {
    return kLeft +
           (kRight - kLeft) * static_cast<double>(ms - from_ms) / static_cast<double>(span_ms);
  }
  double Y(double value) const {
    return kBottom - (kBottom - kTop) * std::clamp(value / top, 0.0, 1.0);
  }
};

double TopOf(const GpuCost& gpu, size_t metric) {
  const Unit unit = Info(kPlottedMetrics[metric]).unit;
  if (unit == Unit::kPercent) return 100;
  const bool memory = unit == Unit::kBytes;
  double most = memory ? gpu.memory_total_bytes.value_or(1) : unit == Unit::kCelsius ? 100 : 1;
  for (const Point& point : gpu.points) most = std::max(most, point.values[metric].most);
  if (memory) return std::max(most, 1.0);
  const double step = std::max(std::pow(10, std::floor(std::log10(most))), 2.0);
  return std::ceil(most / step) * step;
}

std::string ValueAxis(const Scale& scale, Unit unit) {
  std::string out;
  for (const double value : {0.0, scale.top / 2, scale.top}) {
    absl::StrAppendFormat(&out,
                          R"(<path class="grid" d="M%g %.1fH%g"/>)"
                          R"(<text x="%g" y="%.1f" text-anchor="end">%s</text>)",
                          kLeft, scale.Y(value), kRight, kLeft - 6, scale.Y(value) + 4,
                          value == 0 ? "0" : HumanValue(value, unit));
  }
  return out;
}

std::string TimeAxis(const Scale& scale) {
  constexpr int64_t kMinute = 60'000;
  constexpr int64_t kHour = 60 * kMinute;
  constexpr int64_t kDay = 24 * kHour;
  constexpr int64_t kMostTicks = 7;
  int64_t step = 2 * kDay;
  for (const int64_t each : std::initializer_list<int64_t>{
           kDay, 12 * kHour, 6 * kHour, 3 * kHour, kHour, 30 * kMinute, 10 * kMinute, 5 * kMinute,
           2 * kMinute, kMinute, 30'000, 10'000, 5000, 2000, 1000}) {
    if (scale.span_ms <= each * kMostTicks) step = each;
  }
  while (scale.span_ms > step * kMostTicks) step *= 2;
  std::string out;
  for (int64_t ms = (scale.from_ms + step - 1) / step * step; ms <= scale.from_ms + scale.span_ms;
       ms += step) {
    const char* const format = step < kMinute ? "%H:%M:%S" : ms % kDay == 0 ? "%b %d" : "%H:%M";
    absl::StrAppendFormat(&out,
                          R"(<path class="grid" d="M%.1f %gV%g"/>)"
                          R"(<text x="%.1f" y="%g" text-anchor="middle">%s</text>)",
                          scale.X(ms), kTop, kBottom + 4, std::min(scale.X(ms), kWidth - 26),
                          kHeight - 5,
                          absl::FormatTime(format, absl::FromUnixMillis(ms), absl::UTCTimeZone()));
  }
  return out;
}

// The stretches of points between which a line may be drawn.
std::vector<std::span<const Point>> Stretches(std::span<const Point> points, size_t metric) {
  std::vector<std::span<const Point>> stretches;
  size_t begin = 0;
  for (size_t i = 0; i <= points.size(); ++i) {
    const bool known = i < points.size() && points[i].values[metric].count > 0;
    if (known && !points[i].after_gap) continue;
    if (i > begin) stretches.push_back(points.subspan(begin, i - begin));
    begin = known ? i : i + 1;
  }
  return stretches;
}

void Draw(std::span<const Point> points, size_t metric, const Scale& scale, std::string& line,
          std::string& band) {
  const auto add = [&](std::string& path, bool first, const Point& point, double value) {
    const double x = scale.X(point.first_ms + (point.last_ms - point.first_ms) / 2);
    absl::StrAppendFormat(&path, "%s%.1f %.1f", first ? "M" : " ", x, scale.Y(value));
  };
  for (const Point& point : points) {
    const Point::Values& values = point.values[metric];
    add(line, &point == points.data(), point, values.sum / static_cast<double>(values.count));
    add(band, &point == points.data(), point, values.most);
  }
  if (points.size() == 1) line += "h.1";  // A round cap makes this a dot.
  for (size_t i = points.size(); i-- > 0;)
    add(band, false, points[i], points[i].values[metric].least);
  band += "Z";
}

}  // namespace

std::string Plot(const Cost& cost, const GpuCost& gpu, size_t metric) {
  const std::vector<std::span<const Point>> stretches = Stretches(gpu.points, metric);
  if (stretches.empty()) return "";
  const MetricInfo& info = Info(kPlottedMetrics[metric]);
  const Scale scale = {cost.from_ms, std::max<int64_t>(cost.to_ms - cost.from_ms, 1),
                       TopOf(gpu, metric)};
  std::string line;
  std::string band;
  for (const std::span<const Point> stretch : stretches) Draw(stretch, metric, scale, line, band);
  std::string marks;
  for (const Event& event : cost.events) {
    if (event.gpu != gpu.index || event.host != gpu.host || event.state == Health::State::kOk)
      continue;
    absl::StrAppendFormat(&marks, "M%.1f %gl-4 -7h8Z", scale.X(event.unix_ms), kTop - 2);
  }
  return absl::StrCat(R"(<svg role="img" aria-label=")", info.label, R"(" viewBox="0 0 )", kWidth,
                      " ", kHeight, R"(">)", ValueAxis(scale, info.unit), TimeAxis(scale),
                      R"(<path class="band" d=")", band, R"("/><path class="line" d=")", line,
                      R"("/><path class="mark" d=")", marks, R"("/></svg>)");
}

}  // namespace gpukit
