// Every metric and source, described once. Exporters and the reference page derive from this.

#ifndef GPUKIT_POLICY_CATALOG_H_
#define GPUKIT_POLICY_CATALOG_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "hal/metric.h"  // IWYU pragma: export

namespace gpukit {

enum class Unit : uint8_t {
  kPercent,
  kBytes,
  kCelsius,
  kWatts,
  kJoules,
  kVolts,
  kMegahertz,
  kRpm,
  kGigatransfers,  // Per second.
  kCount,
  kBytesPerSecond,
  kSeconds,
};

// Values from `min` to `max` stand, those up to `clamp_up_to` become `max`, the rest are dropped.
struct Bounds {
  double min = 0;
  double max = 0;
  double clamp_up_to = 0;
  bool zero_is_missing = false;  // Drivers report 0 for "no such sensor".
};

inline constexpr std::string_view kSensorDimension = "sensor";

struct MetricInfo {
  Metric metric;
  std::string_view name;   // In JSON, CSV and --fields.
  std::string_view label;  // For people.
  Unit unit;
  Bounds bounds;
  std::string_view help;
  // The series, in base units: the value times PrometheusScale(unit).
  std::string_view prometheus_name;
  std::string_view pcp_name;  // Below the agent's root.
  uint16_t pcp_cluster;
  uint16_t pcp_item;
  bool cumulative = false;  // Only ever grows.
  // What tells apart the details that a source may give beside the GPU's own value.
  std::string_view dimension = kSensorDimension;
};

struct SourceInfo {
  Source source;
  std::string_view name;
  std::string_view help;
};

// In the order of the enumerations.
std::span<const MetricInfo> AllMetrics();
std::span<const SourceInfo> AllSources();

const MetricInfo& Info(Metric metric);
std::string_view Name(Source source);

// By exact name.
std::optional<Metric> FindMetric(std::string_view name);
std::optional<Source> FindSource(std::string_view name);

double PrometheusScale(Unit unit);

// Returns `value`, clamped if it overshoots a little, or nullopt if it is absurd.
std::optional<double> Admit(double value, const Bounds& bounds);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_CATALOG_H_
