#include "policy/priority.h"

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

namespace gpukit {
namespace {

using Table = std::array<std::vector<Source>, kMetricCount>;

// One list serves every OS and vendor, since a source that does not apply reports nothing.
// A vendor's library leads, except for fans, which hwmon reports at the level of the board.
// amdgpu's text files beat gpu_metrics, whose units vary by chip.
Table MakeTable() {
  using enum Source;
  const std::pair<Metric, std::vector<Source>> rows[] = {
      {Metric::kUtilization,
       {kNvml, kLevelZero, kIoKit, kSysfs, kGpuMetrics, kPerfPmu, kFdinfo, kPerfCounters,
        kIdleResidency}},
      {Metric::kActivity, {kIoKit}},
      {Metric::kMemoryUtilization, {kNvml, kSysfs, kGpuMetrics}},
      {Metric::kEncoderUtilization, {kNvml, kPerfCounters}},
      {Metric::kDecoderUtilization, {kNvml, kPerfCounters}},
      {Metric::kMemoryTotal, {kNvml, kRm, kLevelZero, kIoKit, kSysfs, kDrmQuery, kRegistry, kWmi}},
      {Metric::kMemoryUsed, {kNvml, kRm, kLevelZero, kIoKit, kSysfs, kDrmQuery, kPerfCounters}},
      {Metric::kMemoryReserved, {kNvml, kRm}},
      {Metric::kMemoryFree, {kNvml, kRm, kIoKit, kSysfs}},
      {Metric::kSharedMemoryTotal, {kIoKit, kSysfs}},
      {Metric::kSharedMemoryUsed, {kNvml, kIoKit, kSysfs, kPerfCounters, kFdinfo}},
      {Metric::kTemperature, {kNvml, kRm, kLevelZero, kIoKit, kSmc, kHwmon, kGpuMetrics, kSysfs}},
      {Metric::kHotspotTemperature, {kHwmon, kGpuMetrics}},
      {Metric::kMemoryTemperature, {kNvml, kRm, kLevelZero, kHwmon, kGpuMetrics}},
      {Metric::kPower, {kNvml, kLevelZero, kIoKit, kIoReport, kHwmon, kGpuMetrics}},
      {Metric::kPowerLimit, {kNvml, kHwmon}},
      {Metric::kEnergy, {kNvml, kLevelZero, kIoReport, kHwmon, kGpuMetrics}},
      {Metric::kVoltage, {kLevelZero, kHwmon}},
      {Metric::kCoreClock, {kNvml, kLevelZero, kIoKit, kIoReport, kHwmon, kSysfs, kGpuMetrics}},
      {Metric::kCoreClockMax, {kNvml, kLevelZero, kIoReport, kSysfs}},
      {Metric::kMemoryClock, {kNvml, kLevelZero, kIoKit, kHwmon, kSysfs, kGpuMetrics}},
      {Metric::kFanRpm, {kHwmon, kNvml, kLevelZero, kIoKit, kGpuMetrics}},
      {Metric::kFanPercent, {kHwmon, kNvml, kLevelZero, kIoKit}},
      {Metric::kPcieSpeed, {kNvml, kRm, kSysfs, kGpuMetrics}},
      {Metric::kPcieWidth, {kNvml, kRm, kSysfs, kGpuMetrics}},
      {Metric::kEccCorrected, {kNvml, kSysfs}},
      {Metric::kEccUncorrected, {kNvml, kSysfs}},
      {Metric::kXidErrors, {kKernelLog, kNvml}},
      {Metric::kLastXid, {kKernelLog, kNvml}},
      {Metric::kSmActivity, {kNvml}},
      {Metric::kSmOccupancy, {kNvml}},
      {Metric::kTensorActivity, {kNvml}},
      {Metric::kMemoryBandwidth, {kNvml}},
      {Metric::kPcieWidthMax, {kSysfs, kNvml}},
      {Metric::kPcieReceive, {kNvml}},
      {Metric::kPcieTransmit, {kNvml}},
      {Metric::kPcieReplays, {kNvml, kGpuMetrics}},
      {Metric::kLinkReceive, {kNvml, kGpuMetrics}},
      {Metric::kLinkTransmit, {kNvml, kGpuMetrics}},
      {Metric::kLinkRetries, {kNvml, kSysfs}},
      {Metric::kLinkErrors, {kNvml, kSysfs}},
      {Metric::kLinksDown, {kGpuMetrics}},
      {Metric::kThrottledTime, {kNvml, kGpuMetrics}},
      {Metric::kRecoveryAction, {kNvml}},
      {Metric::kRecentXids, {kKernelLog, kNvml}},
      {Metric::kRemappedRows, {kNvml}},
      {Metric::kRetiredPages, {kNvml, kSysfs}},
      {Metric::kRepairPending, {kNvml, kSysfs}},
      {Metric::kRepairFailed, {kNvml, kSysfs}},
      {Metric::kFailedReads, {kNvml, kSysfs}},
  };
  Table table;
  for (const auto& [metric, sources] : rows) table[static_cast<size_t>(metric)] = sources;
  for (std::vector<Source>& sources : table) sources.push_back(kDemo);
  return table;
}

}  // namespace

std::span<const Source> Priority(Metric metric) {
  static const Table* const table = new Table(MakeTable());
  return (*table)[static_cast<size_t>(metric)];
}

}  // namespace gpukit
