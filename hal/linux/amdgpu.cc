#include "hal/linux/amdgpu.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "hal/linux/attribute.h"
#include "hal/linux/gpu_metrics.h"

namespace gpukit {
namespace {

// Rows read "1: 800Mhz *". A star marks the current level; "S:" is deep sleep.
void ReadClockLevels(const SysfsFile& file, Metric current, std::optional<Metric> highest,
                     const ReadingSink& sink) {
  std::optional<double> starred;
  std::optional<double> fastest;
  for (const std::string_view line : Lines(file.text())) {
    const std::string_view level = line.substr(line.find(':') + 1);
    uint32_t mhz = 0;
    if (!absl::SimpleAtoi(level.substr(0, level.find_first_of("Mm")), &mhz)) continue;
    if (line.ends_with('*')) starred = mhz;
    fastest = std::max<double>(fastest.value_or(0), mhz);
  }
  if (starred) sink.Add(current, *starred);
  if (fastest && highest) sink.Add(*highest, *fastest);
}

// One file for each block, with the lines "ue: N" and "ce: N".
void ReadRasErrors(const Directory& ras, const ReadingSink& sink) {
  std::optional<uint64_t> corrected;
  std::optional<uint64_t> uncorrected;
  for (const Directory::Entry& entry : ras.List()) {
    if (!entry.name.ends_with("_err_count")) continue;
    const SysfsFile file(ras, entry.name);
    uint64_t ce = 0;
    uint64_t ue = 0;
    if (!absl::SimpleAtoi(LineAfter(file.text(), "ce:"), &ce) ||
        !absl::SimpleAtoi(LineAfter(file.text(), "ue:"), &ue)) {
      // A sum without one block would look like a reset.
      sink.Add(Metric::kEccCorrected, file.Problem());
      sink.Add(Metric::kEccUncorrected, file.Problem());
      return;
    }
    corrected = corrected.value_or(0) + ce;
    uncorrected = uncorrected.value_or(0) + ue;
  }
  if (corrected) sink.Add(Metric::kEccCorrected, static_cast<double>(*corrected));
  if (uncorrected) sink.Add(Metric::kEccUncorrected, static_cast<double>(*uncorrected));
}

// The SMU_THROTTLER bits of amdgpu_smu.h.
std::vector<std::string> ThrottleReasons(uint64_t bits, std::optional<double> hotspot_celsius) {
  // RDNA 3 sets its hotspot bit even when idle and cool.
  constexpr uint64_t kHotspotBit = uint64_t{1} << 36;
  if (hotspot_celsius.value_or(0) < 90) bits &= ~kHotspotBit;
  std::vector<std::string> reasons;
  int shift = 0;
  for (const char* reason : {"power", "current", "thermal", "other"}) {
    if ((bits >> shift & 0xffff) != 0) reasons.emplace_back(reason);
    shift += 16;
  }
  return reasons;
}

void ReadGpuMetrics(KeptFiles& device, DeviceReport& report) {
  const FileText file = device.Read("gpu_metrics");
  if (file.error != 0) return;
  const ReadingSink sink(Source::kGpuMetrics, report);
  const absl::StatusOr<GpuMetrics> table = ParseGpuMetrics(file.text);
  if (!table.ok()) {
    sink.Add(Metric::kEnergy, Missing{std::string(table.status().message())});
    return;
  }
  const auto add = [&](Metric metric, std::optional<double> value, const char* channel = "") {
    if (value) sink.Add(metric, *value, channel);
  };
  add(Metric::kTemperature, table->edge_celsius ? table->edge_celsius : table->hotspot_celsius);
  add(Metric::kTemperature, table->soc_celsius, "soc");
  add(Metric::kHotspotTemperature, table->hotspot_celsius);
  add(Metric::kMemoryTemperature, table->memory_celsius);
  add(Metric::kUtilization, table->gfx_percent);
  add(Metric::kMemoryUtilization, table->memory_percent);
  add(Metric::kPower, table->socket_watts);
  add(Metric::kPower, table->gfx_watts, "gfx");
  add(Metric::kEnergy, table->energy_joules);
  add(Metric::kCoreClock, table->gfx_mhz ? table->gfx_mhz : table->average_gfx_mhz);
  add(Metric::kCoreClock, table->average_gfx_mhz, "average");
  add(Metric::kMemoryClock, table->memory_mhz ? table->memory_mhz : table->average_memory_mhz);
  add(Metric::kFanRpm, table->fan_rpm);
  add(Metric::kPcieWidth, table->link_lanes);
  add(Metric::kPcieSpeed, table->link_gts);
  if (table->throttle_bits) {
    report.throttle_reasons = ThrottleReasons(*table->throttle_bits, table->hotspot_celsius);
  }
}

}  // namespace

void ReadAmdgpu(KeptFiles& device, DeviceReport& report) {
  const SysfsFile busy(device, "gpu_busy_percent");
  // Newer kernels answer so instead of waking a card that has just gone to sleep.
  if (busy.error() == EPERM || busy.error() == EBUSY) {
    report.state = DeviceState::kSuspended;
    return;
  }
  const ReadingSink sink(Source::kSysfs, report);
  sink.Add(Metric::kUtilization, busy);
  sink.Add(Metric::kMemoryUtilization, SysfsFile(device, "mem_busy_percent"));
  sink.Add(Metric::kMemoryTotal, SysfsFile(device, "mem_info_vram_total"));
  sink.Add(Metric::kMemoryUsed, SysfsFile(device, "mem_info_vram_used"));
  sink.Add(Metric::kSharedMemoryTotal, SysfsFile(device, "mem_info_gtt_total"));
  sink.Add(Metric::kSharedMemoryUsed, SysfsFile(device, "mem_info_gtt_used"));
  ReadClockLevels(SysfsFile(device, "pp_dpm_sclk"), Metric::kCoreClock, Metric::kCoreClockMax,
                  sink);
  ReadClockLevels(SysfsFile(device, "pp_dpm_mclk"), Metric::kMemoryClock, std::nullopt, sink);
  ReadRasErrors(device.folder().Open("ras"), sink);
  ReadGpuMetrics(device, report);
}

}  // namespace gpukit
