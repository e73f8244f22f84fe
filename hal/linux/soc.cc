#include "hal/linux/soc.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "hal/linux/attribute.h"

namespace gpukit {
namespace {

void ReadDevfreq(const Directory& folder, const ReadingSink& sink) {
  for (const Directory::Entry& entry : folder.List()) {
    const Directory devfreq = folder.Open(entry.name);
    sink.Add(Metric::kCoreClock, SysfsFile(devfreq, "cur_freq"), 1e6);
    sink.Add(Metric::kCoreClockMax, SysfsFile(devfreq, "max_freq"), 1e6);
    // Rockchip's kernels add "12@800000000Hz".
    const SysfsFile load(devfreq, "load");
    if (const auto percent = NumberAfter(load.text().substr(0, load.text().find('@')), "")) {
      sink.Add(Metric::kUtilization, static_cast<double>(*percent));
    }
  }
}

void ReadThermalZones(const Directory& zones, const ReadingSink& sink) {
  std::optional<double> hottest;
  for (const Directory::Entry& entry : zones.List()) {
    if (!entry.name.starts_with("thermal_zone") ||
        !absl::StrContainsIgnoreCase(SysfsFile(zones, entry.name + "/type").text(), "gpu"))
      continue;
    const RawValue value = SysfsFile(zones, entry.name + "/temp").Number(1e3);
    if (const double* celsius = std::get_if<double>(&value))
      hottest = std::max(hottest.value_or(*celsius), *celsius);
  }
  if (hottest) sink.Add(Metric::kTemperature, *hottest);
}

// v3d has a line for each queue: its name, the time, its jobs and their time.
void ReadQueues(const SysfsFile& file, const ReadingSink& sink) {
  for (const std::string_view line : Lines(file.text())) {
    const std::vector<std::string_view> words =
        absl::StrSplit(line, absl::ByAnyChar("\t "), absl::SkipEmpty());
    Counter busy = {.scale = 100};
    if (words.size() == 4 && words[0] != "cpu" && absl::SimpleAtoi(words[1], &busy.base) &&
        absl::SimpleAtoi(words[3], &busy.count)) {
      sink.Add(Metric::kUtilization, busy, std::string(words[0]));
    }
  }
}

}  // namespace

void ReadSocGpu(const Directory& root, const Card& card, DeviceReport& report) {
  const ReadingSink sink(Source::kSysfs, report);
  const Directory device = root.Open(card.device_path);
  sink.Add(Metric::kUtilization, SysfsFile(device, "load"), 10);     // Jetson's, in thousandths.
  sink.Add(Metric::kUtilization, SysfsFile(device, "utilisation"));  // Arm's own driver.
  ReadQueues(SysfsFile(device, "gpu_stats"), sink);
  ReadDevfreq(device.Open("devfreq"), sink);
  ReadThermalZones(root.Open("sys/class/thermal"), sink);
}

}  // namespace gpukit
