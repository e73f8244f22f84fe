#include "policy/catalog.h"

#include <algorithm>
#include <cstddef>
#include <iterator>

namespace gpukit {
namespace {

// A counter and its clock are not read at the same instant, so rates overshoot.
constexpr Bounds kPercent = {.max = 100, .clamp_up_to = 120};
constexpr double kMaxBytes = 0x1p44;
constexpr Bounds kBytes = {.max = kMaxBytes};
constexpr Bounds kCapacity = {.max = kMaxBytes, .zero_is_missing = true};
constexpr Bounds kTemperature = {.min = -100, .max = 150, .zero_is_missing = true};
constexpr Bounds kEvents = {.max = 1e15};
constexpr double kMaxWatts = 5000;
constexpr bool kCumulative = true;

// Names and PCP numbers are public: never change or reuse one.
constexpr MetricInfo kMetrics[] = {
    {Metric::kUtilization, "utilization_percent", "Utilization", Unit::kPercent, kPercent,
     "Share of time in which the GPU was busy; from a source that counts by engine, the busiest "
     "engine's",
     "gpukit_utilization_ratio", "gpu.util", 19, 0},
    {Metric::kActivity, "activity_percent", "Activity", Unit::kPercent, kPercent,
     "The macOS driver's own activity figure; where there is none, the utilization",
     "gpukit_activity_ratio", "gpu.activity", 19, 3},
    {Metric::kMemoryUtilization, "memory_utilization_percent", "Memory busy", Unit::kPercent,
     kPercent, "Share of time in which the memory controller was busy, not how full the memory is",
     "gpukit_memory_utilization_ratio", "gpu.memory.util", 19, 4},
    {Metric::kEncoderUtilization, "encoder_utilization_percent", "Encoder", Unit::kPercent,
     kPercent, "Share of time in which the video encoder was busy",
     "gpukit_encoder_utilization_ratio", "gpu.encoder.util", 19, 5},
    {Metric::kDecoderUtilization, "decoder_utilization_percent", "Decoder", Unit::kPercent,
     kPercent, "Share of time in which the video decoder was busy",
     "gpukit_decoder_utilization_ratio", "gpu.decoder.util", 19, 6},
    {Metric::kMemoryTotal, "memory_total_bytes", "Memory total", Unit::kBytes, kCapacity,
     "Size of the dedicated memory; a GPU that only shares the machine's has none",
     "gpukit_memory_total_bytes", "hinv.gpu.vram", 4, 2},
    {Metric::kMemoryUsed, "memory_used_bytes", "Memory used", Unit::kBytes, kBytes,
     "Dedicated memory in use", "gpukit_memory_used_bytes", "gpu.memory.used", 19, 1},
    {Metric::kMemoryReserved, "memory_reserved_bytes", "Memory reserved", Unit::kBytes, kBytes,
     "Dedicated memory that the driver keeps for itself, counted as neither used nor free",
     "gpukit_memory_reserved_bytes", "gpu.memory.reserved", 19, 7},
    {Metric::kMemoryFree, "memory_free_bytes", "Memory free", Unit::kBytes, kBytes,
     "Dedicated memory that is free: the driver's figure, else the total less used and reserved",
     "gpukit_memory_free_bytes", "gpu.memory.free", 19, 2},
    {Metric::kSharedMemoryTotal, "shared_memory_total_bytes", "Shared total", Unit::kBytes,
     kCapacity, "How much of the machine's memory the GPU may use",
     "gpukit_shared_memory_total_bytes", "gpu.memory.shared_total", 19, 8},
    {Metric::kSharedMemoryUsed, "shared_memory_used_bytes", "Shared used", Unit::kBytes, kBytes,
     "How much of the machine's memory the GPU uses (GTT, unified memory)",
     "gpukit_shared_memory_used_bytes", "gpu.memory.shared_used", 19, 9},
    {Metric::kTemperature, "temperature_celsius", "Temperature", Unit::kCelsius, kTemperature,
     "Temperature of the GPU: the edge or package sensor, else the hottest point",
     "gpukit_temperature_celsius", "gpu.temperature.core", 19, 10},
    {Metric::kHotspotTemperature, "hotspot_temperature_celsius", "Hotspot temp", Unit::kCelsius,
     kTemperature, "Temperature of the hottest point of the chip",
     "gpukit_hotspot_temperature_celsius", "gpu.temperature.hotspot", 19, 11},
    {Metric::kMemoryTemperature, "memory_temperature_celsius", "Memory temp", Unit::kCelsius,
     kTemperature, "Temperature of the dedicated memory", "gpukit_memory_temperature_celsius",
     "gpu.temperature.memory", 19, 12},
    {Metric::kPower,
     "power_watts",
     "Power",
     Unit::kWatts,
     {.max = kMaxWatts},
     "Power drawn; on an AMD APU it includes the CPU",
     "gpukit_power_watts",
     "gpu.power.draw",
     19,
     13},
    {Metric::kPowerLimit,
     "power_limit_watts",
     "Power limit",
     Unit::kWatts,
     {.max = kMaxWatts, .zero_is_missing = true},
     "The sustained power limit in force",
     "gpukit_power_limit_watts",
     "gpu.power.limit",
     19,
     14},
    {Metric::kEnergy,
     "energy_joules",
     "Energy",
     Unit::kJoules,
     {.max = 1e13, .zero_is_missing = true},
     "Energy used; it starts at the hardware's count and carries on smoothly when that resets",
     "gpukit_energy_joules_total",
     "gpu.power.energy",
     19,
     15,
     kCumulative},
    {Metric::kVoltage,
     "voltage_volts",
     "Voltage",
     Unit::kVolts,
     {.max = 5, .zero_is_missing = true},
     "Core voltage",
     "gpukit_voltage_volts",
     "gpu.power.voltage",
     19,
     16},
    {Metric::kCoreClock,
     "core_clock_mhz",
     "Core clock",
     Unit::kMegahertz,
     {.max = 10'000},
     "The core's actual clock; 0 is a core at rest",
     "gpukit_core_clock_hertz",
     "gpu.clock.core",
     19,
     17},
    {Metric::kCoreClockMax,
     "core_clock_max_mhz",
     "Core clock max",
     Unit::kMegahertz,
     {.max = 10'000, .zero_is_missing = true},
     "The highest clock that the core may reach",
     "gpukit_core_clock_max_hertz",
     "gpu.clock.core_max",
     19,
     18},
    {Metric::kMemoryClock,
     "memory_clock_mhz",
     "Memory clock",
     Unit::kMegahertz,
     {.max = 30'000},
     "The memory's clock",
     "gpukit_memory_clock_hertz",
     "gpu.clock.memory",
     19,
     19},
    {Metric::kFanRpm,
     "fan_rpm",
     "Fan speed",
     Unit::kRpm,
     {.max = 30'000},
     "Speed of the fastest fan; 0 is a fan at rest",
     "gpukit_fan_rpm",
     "gpu.fan.rpm",
     19,
     20},
    {Metric::kFanPercent,
     "fan_percent",
     "Fan level",
     Unit::kPercent,
     {.max = 200},
     "The fan's setting; NVIDIA's may pass 100",
     "gpukit_fan_ratio",
     "gpu.fan.percent",
     19,
     21},
    {Metric::kPcieSpeed,
     "pcie_speed_gts",
     "PCIe speed",
     Unit::kGigatransfers,
     {.max = 256, .zero_is_missing = true},
     "Current speed of one lane of the PCIe link",
     "gpukit_pcie_speed_transfers_per_second",
     "gpu.pcie.speed",
     19,
     22},
    {Metric::kPcieWidth,
     "pcie_width_lanes",
     "PCIe lanes",
     Unit::kCount,
     {.max = 32, .zero_is_missing = true},
     "Current width of the PCIe link",
     "gpukit_pcie_width_lanes",
     "gpu.pcie.width",
     19,
     23},
    {Metric::kEccCorrected, "ecc_corrected_errors", "ECC corrected", Unit::kCount, kEvents,
     "Corrected ECC or RAS errors since the driver was loaded", "gpukit_ecc_corrected_errors_total",
     "gpu.errors.ecc_corrected", 19, 24, kCumulative},
    {Metric::kEccUncorrected, "ecc_uncorrected_errors", "ECC uncorrected", Unit::kCount, kEvents,
     "Uncorrected ECC or RAS errors since the driver was loaded",
     "gpukit_ecc_uncorrected_errors_total", "gpu.errors.ecc_uncorrected", 19, 25, kCumulative},
    {Metric::kXidErrors, "xid_errors", "Xid errors", Unit::kCount, kEvents,
     "NVIDIA Xid errors since gpukit began to watch this GPU", "gpukit_xid_errors_total",
     "gpu.errors.xid", 19, 26, kCumulative},
    {Metric::kLastXid,
     "last_xid",
     "Last Xid",
     Unit::kCount,
     {.max = 9999, .zero_is_missing = true},
     "Code of the latest NVIDIA Xid error",
     "gpukit_last_xid",
     "gpu.errors.last_xid",
     19,
     27},
};

constexpr SourceInfo kSources[] = {
    {Source::kNvml, "nvml", "NVIDIA's management library"},
    {Source::kRm, "rm", "NVIDIA's Linux kernel driver, asked directly where NVML cannot be used"},
    {Source::kIoKit, "iokit", "The IOAccelerator statistics of macOS"},
    {Source::kRegistry, "registry", "The display class key of the Windows registry"},
    {Source::kWmi, "wmi", "Win32_VideoController on Windows"},
    {Source::kSysfs, "sysfs", "The Linux driver's text files"},
    {Source::kLevelZero, "level_zero", "Intel's Level Zero Sysman"},
    {Source::kHwmon, "hwmon", "The Linux driver's sensor files"},
    {Source::kGpuMetrics, "gpu_metrics", "The binary table of amdgpu's firmware"},
    {Source::kDrmQuery, "drm_query", "The memory region query of i915 and xe"},
    {Source::kPerfPmu, "perf_pmu", "The engine counters of i915 and xe, through perf"},
    {Source::kFdinfo, "fdinfo", "The DRM clients in /proc that this user may inspect, added up"},
    {Source::kIdleResidency, "idle_residency",
     "The time that an Intel GPU was awake, which is more than it was busy"},
    {Source::kPerfCounters, "perf_counters", "The GPU performance counters of Windows"},
    {Source::kDemo, "demo", "The made-up GPUs of --demo"},
};

template <typename Row, size_t N, typename Key>
constexpr bool InEnumOrder(const Row (&rows)[N], Key Row::* key) {
  for (size_t i = 0; i < N; ++i) {
    if (static_cast<size_t>(rows[i].*key) != i) return false;
  }
  return true;
}
static_assert(std::size(kMetrics) == kMetricCount && InEnumOrder(kMetrics, &MetricInfo::metric));
static_assert(std::size(kSources) == kSourceCount && InEnumOrder(kSources, &SourceInfo::source));

}  // namespace

std::span<const MetricInfo> AllMetrics() { return kMetrics; }
std::span<const SourceInfo> AllSources() { return kSources; }

const MetricInfo& Info(Metric metric) { return kMetrics[static_cast<size_t>(metric)]; }
std::string_view Name(Source source) { return kSources[static_cast<size_t>(source)].name; }

std::optional<Metric> FindMetric(std::string_view name) {
  const auto* row = std::ranges::find(kMetrics, name, &MetricInfo::name);
  return row == std::end(kMetrics) ? std::nullopt : std::optional(row->metric);
}

std::optional<Source> FindSource(std::string_view name) {
  const auto* row = std::ranges::find(kSources, name, &SourceInfo::name);
  return row == std::end(kSources) ? std::nullopt : std::optional(row->source);
}

double PrometheusScale(Unit unit) {
  switch (unit) {
    case Unit::kPercent:
      return 0.01;
    case Unit::kMegahertz:
      return 1e6;
    case Unit::kGigatransfers:
      return 1e9;
    default:
      return 1;
  }
}

std::optional<double> Admit(double value, const Bounds& bounds) {
  // Written so that NaN fails.
  const bool plausible = value >= bounds.min && value <= std::max(bounds.max, bounds.clamp_up_to);
  if (!plausible || (value == 0 && bounds.zero_is_missing)) return std::nullopt;
  return std::min(value, bounds.max) + 0.0;  // Turns -0 into 0.
}

}  // namespace gpukit
