#include "hal/linux/intel_sysfs.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "hal/linux/attribute.h"
#include "platform/clock.h"
#include "platform/kernel.h"

namespace gpukit {
namespace {

// Where a driver keeps the files of one GT: a graphics or media unit with a clock of its own.
struct GtFiles {
  const char* actual_mhz;
  const char* requested_mhz;
  const char* max_mhz;
  const char* idle_ms;
  const char* idle_enabled;  // Only i915 can have idling switched off.
  uint8_t idle_bits;
  const char* throttled;
  const char* throttle_reason_prefix;
};

constexpr GtFiles kXe = {"freq0/act_freq",
                         "freq0/cur_freq",
                         "freq0/max_freq",
                         "gtidle/idle_residency_ms",
                         "rc6_enable",
                         64,
                         "freq0/throttle/status",
                         "freq0/throttle/reason_"};
constexpr GtFiles kI915 = {"rps_act_freq_mhz",       "rps_cur_freq_mhz", "rps_max_freq_mhz",
                           "rc6_residency_ms",       "rc6_enable",       32,
                           "throttle_reason_status", "throttle_reason_"};
// Before Linux 5.19 there was only this one, in the card's own folder.
constexpr GtFiles kOldI915 = {"gt_act_freq_mhz",        "gt_cur_freq_mhz",  "gt_max_freq_mhz",
                              "power/rc6_residency_ms", "power/rc6_enable", 32,
                              "throttle_reason_status", "throttle_reason_"};

struct Gt {
  std::string name;
  Directory directory;
  const GtFiles* files;
};

void AddGts(const Directory& parent, const GtFiles& files, std::vector<Gt>& gts) {
  for (const Directory::Entry& entry : parent.List()) {
    if (NumberAfter(entry.name, "gt")) gts.push_back({entry.name, parent.Open(entry.name), &files});
  }
}

// The one that renders comes first.
std::vector<Gt> ListGts(const Directory& root, const Card& card) {
  std::vector<Gt> gts;
  if (card.driver == "i915") {
    AddGts(root.Open(card.drm_path + "/gt"), kI915, gts);
    if (gts.empty()) gts.push_back({"gt0", root.Open(card.drm_path), &kOldI915});
    return gts;
  }
  const Directory device = root.Open(card.device_path);
  for (const Directory::Entry& entry : device.List()) {
    if (NumberAfter(entry.name, "tile")) AddGts(device.Open(entry.name), kXe, gts);
  }
  std::ranges::stable_partition(gts, [](const Gt& gt) {
    return !SysfsFile(gt.directory, "gtidle/name").text().ends_with("-mc");
  });
  return gts;
}

void ReadIdleTime(const Gt& gt, bool clock_runs, DeviceReport& report) {
  if (SysfsFile(gt.directory, gt.files->idle_enabled).Count() == 0) return;
  const SysfsFile file(gt.directory, gt.files->idle_ms);
  if (!file.exists()) return;
  RawValue awake = file.Problem();
  if (const auto idle_ms = file.Count()) {
    // An idle time that stands still means "always awake" only if the file is live and the clock
    // agrees.
    awake = Counter{.count = *idle_ms,
                    .base = static_cast<uint64_t>(MonotonicNanos()),
                    .scale = -100 * 1e6,
                    .offset = 100,
                    .bits = gt.files->idle_bits,
                    .must_advance = !clock_runs || !IsLiveSysfs(gt.directory)};
  }
  ReadingSink(Source::kIdleResidency, report).Add(Metric::kUtilization, std::move(awake), gt.name);
}

void ReadThrottling(const Gt& gt, DeviceReport& report) {
  constexpr std::pair<const char*, const char*> kReasons[] = {
      {"pl1", "power"},       {"pl2", "power"},
      {"pl4", "power"},       {"vr_tdc", "current"},
      {"thermal", "thermal"}, {"prochot", "thermal"},
      {"ratl", "thermal"},    {"vr_thermalert", "thermal"},
  };
  const auto throttled = SysfsFile(gt.directory, gt.files->throttled).Count();
  if (!throttled) return;
  std::vector<std::string>& reasons = report.throttle_reasons.emplace();
  if (*throttled == 0) return;
  for (const auto& [file, reason] : kReasons) {
    const SysfsFile flag(gt.directory, std::string(gt.files->throttle_reason_prefix) + file);
    if (flag.Count() == 1 && std::ranges::count(reasons, reason) == 0) reasons.emplace_back(reason);
  }
  if (reasons.empty()) reasons.emplace_back("other");
}

}  // namespace

bool ReadIntelSysfs(const Directory& root, const Card& card, DeviceReport& report) {
  const ReadingSink sink(Source::kSysfs, report);
  const std::vector<Gt> gts = ListGts(root, card);
  bool any_clock_runs = false;
  for (const Gt& gt : gts) {
    const bool main = &gt == &gts.front();
    const SysfsFile actual(gt.directory, gt.files->actual_mhz);
    const bool clock_runs = actual.Count() > 0;
    any_clock_runs |= clock_runs;
    sink.Add(Metric::kCoreClock, actual, 1, main ? "" : gt.name);
    ReadIdleTime(gt, clock_runs, report);
    if (!main) continue;
    sink.Add(Metric::kCoreClock, SysfsFile(gt.directory, gt.files->requested_mhz), 1, "requested");
    sink.Add(Metric::kCoreClockMax, SysfsFile(gt.directory, gt.files->max_mhz));
    ReadThrottling(gt, report);
  }
  return any_clock_runs;
}

}  // namespace gpukit
