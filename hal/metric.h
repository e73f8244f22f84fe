// The names under which hardware sources report. policy/catalog.h describes each.

#ifndef GPUKIT_HAL_METRIC_H_
#define GPUKIT_HAL_METRIC_H_

#include <cstddef>
#include <cstdint>

namespace gpukit {

// The numbers are not stable; whatever is stored or sent uses the catalog's names.
enum class Metric : uint8_t {
  kUtilization,
  kActivity,
  kMemoryUtilization,
  kEncoderUtilization,
  kDecoderUtilization,
  kMemoryTotal,
  kMemoryUsed,
  kMemoryReserved,
  kMemoryFree,
  kSharedMemoryTotal,
  kSharedMemoryUsed,
  kTemperature,
  kHotspotTemperature,
  kMemoryTemperature,
  kPower,
  kPowerLimit,
  kEnergy,
  kVoltage,
  kCoreClock,
  kCoreClockMax,
  kMemoryClock,
  kFanRpm,
  kFanPercent,
  kPcieSpeed,
  kPcieWidth,
  kEccCorrected,
  kEccUncorrected,
  kXidErrors,
  kLastXid,
  kSmActivity,
  kSmOccupancy,
  kTensorActivity,
  kMemoryBandwidth,
  kPcieWidthMax,
  kPcieReceive,
  kPcieTransmit,
  kPcieReplays,
  kLinkReceive,
  kLinkTransmit,
  kLinkRetries,
  kLinkErrors,
  kLinksDown,
  kThrottledTime,
  kRecoveryAction,
  kRecentXids,
  kRemappedRows,
  kRetiredPages,
  kRepairPending,
  kRepairFailed,
  kFailedReads,
};
inline constexpr size_t kMetricCount = static_cast<size_t>(Metric::kFailedReads) + 1;

// Where a value came from. Where several sources describe one GPU or one process, the one that
// stands first here is believed; for metrics, policy/priority.h decides.
enum class Source : uint8_t {
  kNvml,
  kRm,
  kIoKit,
  kRegistry,
  kWmi,
  kSysfs,
  kLevelZero,
  kHwmon,
  kGpuMetrics,
  kDrmQuery,
  kPerfPmu,
  kFdinfo,
  kIdleResidency,
  kPerfCounters,
  kKernelLog,
  kIoReport,
  kSmc,
  kDemo,
};
inline constexpr size_t kSourceCount = static_cast<size_t>(Source::kDemo) + 1;

}  // namespace gpukit

#endif  // GPUKIT_HAL_METRIC_H_
