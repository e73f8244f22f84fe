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
constexpr Bounds kLanes = {.max = 32, .zero_is_missing = true};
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
     "The core's highest rated clock; a Radeon may boost past it",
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
    {Metric::kPcieWidth, "pcie_width_lanes", "PCIe lanes", Unit::kCount, kLanes,
     "Current width of the PCIe link", "gpukit_pcie_width_lanes", "gpu.pcie.width", 19, 23},
    {Metric::kEccCorrected, "ecc_corrected_errors", "ECC corrected", Unit::kCount, kEvents,
     "Corrected ECC or RAS errors since the driver was loaded", "gpukit_ecc_corrected_errors_total",
     "gpu.errors.ecc_corrected", 19, 24, kCumulative},
    {Metric::kEccUncorrected, "ecc_uncorrected_errors", "ECC uncorrected", Unit::kCount, kEvents,
     "Uncorrected ECC or RAS errors since the driver was loaded",
     "gpukit_ecc_uncorrected_errors_total", "gpu.errors.ecc_uncorrected", 19, 25, kCumulative},
    {Metric::kXidErrors, "xid_errors", "Xid errors", Unit::kCount, kEvents,
     "NVIDIA Xid errors: those in the kernel's log, or else since gpukit began to watch",
     "gpukit_xid_errors_total", "gpu.errors.xid", 19, 26, kCumulative},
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
    {Metric::kSmActivity, "sm_activity_percent", "SM activity", Unit::kPercent, kPercent,
     "Share of the streaming multiprocessors that had work", "gpukit_sm_activity_ratio",
     "gpu.sm.activity", 19, 28, false, "partition"},
    {Metric::kSmOccupancy, "sm_occupancy_percent", "SM occupancy", Unit::kPercent, kPercent,
     "Share of the multiprocessors' room for warps that was taken", "gpukit_sm_occupancy_ratio",
     "gpu.sm.occupancy", 19, 29, false, "partition"},
    {Metric::kTensorActivity, "tensor_activity_percent", "Tensor activity", Unit::kPercent,
     kPercent, "Share of time in which the tensor cores were busy", "gpukit_tensor_activity_ratio",
     "gpu.tensor.activity", 19, 30, false, "partition"},
    {Metric::kMemoryBandwidth, "memory_bandwidth_percent", "Memory bandwidth", Unit::kPercent,
     kPercent, "Share of the dedicated memory's bandwidth that was used",
     "gpukit_memory_bandwidth_ratio", "gpu.memory.bandwidth", 19, 31, false, "partition"},
    {Metric::kPcieWidthMax, "pcie_width_max_lanes", "PCIe lanes max", Unit::kCount, kLanes,
     "The widest PCIe link that the card and its slot allow", "gpukit_pcie_width_max_lanes",
     "gpu.pcie.width_max", 19, 32},
    {Metric::kPcieReceive, "pcie_receive_bytes_per_second", "PCIe in", Unit::kBytesPerSecond,
     kBytes, "Traffic to the GPU over PCIe", "gpukit_pcie_receive_bytes_per_second",
     "gpu.pcie.receive", 19, 33},
    {Metric::kPcieTransmit, "pcie_transmit_bytes_per_second", "PCIe out", Unit::kBytesPerSecond,
     kBytes, "Traffic from the GPU over PCIe", "gpukit_pcie_transmit_bytes_per_second",
     "gpu.pcie.transmit", 19, 34},
    {Metric::kPcieReplays, "pcie_replays", "PCIe replays", Unit::kCount, kEvents,
     "PCIe packets that had to be sent again", "gpukit_pcie_replays_total", "gpu.pcie.replays", 19,
     35, kCumulative},
    {Metric::kLinkReceive, "link_receive_bytes_per_second", "Link in", Unit::kBytesPerSecond,
     kBytes, "Traffic from other GPUs, over NVLink or XGMI", "gpukit_link_receive_bytes_per_second",
     "gpu.link.receive", 19, 36, false, "link"},
    {Metric::kLinkTransmit, "link_transmit_bytes_per_second", "Link out", Unit::kBytesPerSecond,
     kBytes, "Traffic to other GPUs, over NVLink or XGMI", "gpukit_link_transmit_bytes_per_second",
     "gpu.link.transmit", 19, 37, false, "link"},
    {Metric::kLinkRetries, "link_retries", "Link retries", Unit::kCount, kEvents,
     "Errors of NVLink or XGMI that the link corrected", "gpukit_link_retries_total",
     "gpu.link.retries", 19, 38, kCumulative},
    {Metric::kLinkErrors, "link_errors", "Link errors", Unit::kCount, kEvents,
     "Errors of NVLink or XGMI that were not corrected, or after which the link had to recover",
     "gpukit_link_errors_total", "gpu.link.errors", 19, 39, kCumulative},
    {Metric::kLinksDown, "links_down", "Links down", Unit::kCount, kEvents,
     "XGMI links that should be up and are not", "gpukit_links_down", "gpu.link.down", 19, 40},
    {Metric::kThrottledTime, "throttled_seconds", "Time throttled", Unit::kSeconds, kEvents,
     "Time for which the clocks were held down; of several reasons, the longest",
     "gpukit_throttled_seconds_total", "gpu.throttle.time", 19, 41, kCumulative, "reason"},
    {Metric::kRecoveryAction, "recovery_action", "Recovery action", Unit::kCount, kEvents,
     "What NVIDIA's driver asks for: 0 nothing, 1 a reset, 2 a reboot, 3 a drain of peer traffic, "
     "4 a drain and a reset",
     "gpukit_recovery_action", "gpu.errors.recovery_action", 19, 42},
    {Metric::kRecentXids, "recent_xid_errors", "Recent Xids", Unit::kCount, kEvents,
     "NVIDIA Xid errors of the codes that have come in the last day, and since the last recovery",
     "gpukit_recent_xid_errors", "gpu.errors.recent_xid", 19, 43, false, "code"},
    {Metric::kRemappedRows, "remapped_rows", "Remapped rows", Unit::kCount, kEvents,
     "Bad rows of memory that have been replaced by spare ones", "gpukit_remapped_rows",
     "gpu.errors.remapped_rows", 19, 44, false, "cause"},
    {Metric::kRetiredPages, "retired_pages", "Retired pages", Unit::kCount, kEvents,
     "Bad pages of memory that are no longer used", "gpukit_retired_pages",
     "gpu.errors.retired_pages", 19, 45, false, "cause"},
    {Metric::kRepairPending, "memory_repair_pending", "Repair pending", Unit::kCount, kEvents,
     "1 if bad memory waits for a reset to be remapped or retired, else 0",
     "gpukit_memory_repair_pending", "gpu.errors.repair_pending", 19, 46},
    {Metric::kRepairFailed, "memory_repair_failed", "Repair failed", Unit::kCount, kEvents,
     "1 if bad memory could not be remapped or retired, else 0", "gpukit_memory_repair_failed",
     "gpu.errors.repair_failed", 19, 47},
    {Metric::kFailedReads, "failed_reads", "Failed reads", Unit::kCount, kEvents,
     "Values that the verdict on health needs, and that the driver has and failed to give; only "
     "if there are any",
     "gpukit_failed_reads", "gpu.errors.failed_reads", 19, 48},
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
    {Source::kKernelLog, "kernel_log", "The Linux kernel's messages"},
    {Source::kIoReport, "ioreport", "The counters of Apple Silicon"},
    {Source::kSmc, "smc", "The sensors of a Mac's management controller"},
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
