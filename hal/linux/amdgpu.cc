#include "hal/linux/amdgpu.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "hal/linux/attribute.h"
#include "hal/linux/cards.h"
#include "hal/linux/gpu_metrics.h"
#include "platform/clock.h"

namespace gpukit {
namespace {

// Rows read "1: 800Mhz *". A star marks the current level; "S:" is deep sleep.
void ReadClockLevels(const SysfsFile& file, Metric current, std::optional<Metric> highest,
                     const ReadingSink& sink) {
  std::optional<double> starred;
  std::optional<double> fastest;
  const std::vector<std::string_view> lines = Lines(file.text());
  for (const std::string_view line : lines) {
    const std::string_view level = line.substr(line.find(':') + 1);
    uint32_t mhz = 0;
    if (!absl::SimpleAtoi(level.substr(0, level.find_first_of("Mm")), &mhz)) continue;
    if (line.ends_with('*')) starred = mhz;
    // From RDNA on, a row between the limits shows the current clock, which may pass them.
    if (line.ends_with('*') && line != lines.back()) continue;
    fastest = std::max<double>(fastest.value_or(0), mhz);
  }
  if (starred) sink.Add(current, *starred);
  if (fastest && highest) sink.Add(*highest, *fastest);
}

// One file for each block, with the lines "ue: N", "ce: N" and perhaps "de: N", for errors that
// were deferred by poisoning the data. Its name depends on how the driver collects them.
void ReadRasErrors(const Directory& ras, const ReadingSink& sink) {
  std::map<std::string_view, std::string> blocks;
  const std::vector<Directory::Entry> entries = ras.List();
  for (const Directory::Entry& entry : entries) {
    std::string_view block = entry.name;
    if (absl::ConsumePrefix(&block, "aca_")) blocks[block] = entry.name;
    if (absl::ConsumeSuffix(&block, "_err_count")) blocks.emplace(block, entry.name);
  }
  std::map<Metric, RawValue> sums;
  double readable = 0;  // Of the uncorrected ones.
  for (const auto& [block, name] : blocks) {
    const SysfsFile file(ras, name);
    const auto add = [&](Metric metric, std::string_view count) {
      RawValue& sum = sums.try_emplace(metric, 0.0).first->second;
      uint64_t number = 0;
      // A sum without one block would look like a reset.
      if (!absl::SimpleAtoi(count, &number)) sum = file.Problem();
      if (double* so_far = std::get_if<double>(&sum)) *so_far += static_cast<double>(number);
      if (metric == Metric::kEccUncorrected) readable += static_cast<double>(number);
    };
    const bool link = block.starts_with("xgmi");
    add(link ? Metric::kLinkRetries : Metric::kEccCorrected, LineAfter(file.text(), "ce:"));
    add(link ? Metric::kLinkErrors : Metric::kEccUncorrected, LineAfter(file.text(), "ue:"));
    if (const std::string_view deferred = LineAfter(file.text(), "de:"); !deferred.empty()) {
      add(link ? Metric::kLinkErrors : Metric::kEccUncorrected, deferred);
    }
  }
  if (const auto whole = sums.find(Metric::kEccUncorrected);
      whole != sums.end() && std::holds_alternative<Missing>(whole->second)) {
    sink.Add(Metric::kEccUncorrected, readable, "readable_blocks");
    sink.Add(Metric::kFailedReads, 1.0);
  }
  for (auto& [metric, sum] : sums) sink.Add(metric, std::move(sum));
}

// Each line ends in R for a page that is retired, P for one that waits, or F for one that cannot
// be.
void ReadBadPages(const Directory& ras, const ReadingSink& sink) {
  const FileText file = ras.Read("gpu_vram_bad_pages", size_t{1} << 20);
  if (file.error != 0) return;
  const std::vector<std::string_view> lines = Lines(file.text);
  const auto count = [&](char state) {
    return static_cast<double>(
        std::ranges::count(lines, state, [](std::string_view line) { return line.back(); }));
  };
  sink.Add(Metric::kRetiredPages, count('R'));
  sink.Add(Metric::kRepairPending, std::min(count('P'), 1.0));
  sink.Add(Metric::kRepairFailed, std::min(count('F'), 1.0));
}

void AddLinkTraffic(Metric metric, const GpuMetrics::Links& kib, const ReadingSink& sink) {
  const auto now = static_cast<uint64_t>(MonotonicNanos());
  std::optional<uint64_t> sum;
  for (size_t link = 0; link < kib.size(); ++link) {
    if (!kib[link]) continue;
    sink.Add(metric, Counter{*kib[link], now, 1024e9}, std::to_string(link));
    sum = sum.value_or(0) + *kib[link];
  }
  if (sum) sink.Add(metric, Counter{*sum, now, 1024e9});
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

}  // namespace

// The firmware counts in rounds, so their share between two samples gives the time.
void Amdgpu::ReadThrottling(const GpuMetrics& table, DeviceReport& report) {
  constexpr std::pair<const char*, std::optional<double> GpuMetrics::*> kCauses[] = {
      {"power", &GpuMetrics::power_rounds},
      {"hardware", &GpuMetrics::prochot_rounds},
      {"thermal", &GpuMetrics::socket_heat_rounds},
      {"thermal", &GpuMetrics::regulator_heat_rounds},
      {"thermal", &GpuMetrics::memory_heat_rounds}};
  const ReadingSink sink(Source::kGpuMetrics, report);
  const std::optional<GpuMetrics> earlier = std::exchange(earlier_, table);
  const int64_t now_ns = MonotonicNanos();
  const double seconds = static_cast<double>(now_ns - std::exchange(earlier_ns_, now_ns)) / 1e9;
  const auto change = [&](std::optional<double> GpuMetrics::* member) {
    return earlier && table.*member && *earlier.*member ? *(table.*member) - *(*earlier.*member)
                                                        : 0;
  };
  if (change(&GpuMetrics::rounds) > 0) {
    std::map<std::string, double> shares;
    for (const auto& [reason, member] : kCauses) {
      shares[reason] =
          std::clamp(change(member) / change(&GpuMetrics::rounds), shares[reason], 1.0);
    }
    report.throttle_reasons.emplace();
    for (const auto& [reason, share] : shares) {
      throttled_seconds_[reason] += share * seconds;
      if (share >= 0.01) report.throttle_reasons->push_back(reason);
    }
  }
  double longest = 0;
  for (const auto& [reason, time] : throttled_seconds_) {
    sink.Add(Metric::kThrottledTime, time, reason);
    longest = std::max(longest, time);
  }
  sink.Add(Metric::kThrottledTime, throttled_seconds_.empty() ? RawValue(Counter()) : longest);
}

void Amdgpu::ReadGpuMetrics(KeptFiles& device, DeviceReport& report, Identity& identity) {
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
  // Before the MI200 the count has a unit of each chip's own, and wraps.
  const bool is_mi200 = device_id_ >= 0x7408 && device_id_ <= 0x7410;
  if (table->instinct || is_mi200) add(Metric::kEnergy, table->energy_joules);
  identity.unified_memory |= table->apu;
  add(Metric::kPcieReplays, table->pcie_replays);
  AddLinkTraffic(Metric::kLinkReceive, table->xgmi_read_kib, sink);
  AddLinkTraffic(Metric::kLinkTransmit, table->xgmi_written_kib, sink);
  if (table->xgmi_status != GpuMetrics::Links())
    add(Metric::kLinksDown, std::ranges::count(table->xgmi_status, 0U));
  if (table->rounds) ReadThrottling(*table, report);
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

void Amdgpu::Read(KeptFiles& device, DeviceReport& report, Identity& identity) {
  const SysfsFile busy(device, "gpu_busy_percent");
  // The kernel answers so during a reset, and instead of waking a card that has just gone to sleep.
  if (busy.error() == EPERM || busy.error() == EBUSY) {
    const SysfsFile status(device, kRuntimeStatus);
    const bool sleeps = IsSuspended(status.text()) || status.text() == "resuming";
    report.state = sleeps ? DeviceState::kSuspended : DeviceState::kLost;
    if (!sleeps) report.reason = "the driver is resetting the GPU";
    return;
  }
  if (!std::exchange(described_, true)) {
    // Only an APU has a northbridge's voltage.
    for (const Directory::Entry& chip : device.folder().Open("hwmon").List()) {
      identity.unified_memory |=
          SysfsFile(device.folder(), "hwmon/" + chip.name + "/in1_label").text() == "vddnb";
    }
  }
  if (const SysfsFile mode(device, "current_compute_partition"); !mode.text().empty()) {
    identity.properties["compute_partition"] = mode.text().substr(0, 16);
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
  const Directory ras = device.folder().Open("ras");
  ReadRasErrors(ras, sink);
  ReadBadPages(ras, sink);
  ReadGpuMetrics(device, report, identity);
  if (identity.unified_memory)
    sink.Add(Metric::kMemoryFree, Missing{"an APU goes on in the machine's memory"});
}

}  // namespace gpukit
