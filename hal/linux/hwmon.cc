#include "hal/linux/hwmon.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "hal/linux/attribute.h"
#include "platform/clock.h"

namespace gpukit {
namespace {

// The files of a channel that are of any use here.
constexpr std::string_view kItems[] = {"input", "label", "average", "max", "cap", ""};

struct Rule {
  Metric metric;
  std::string_view type;
  std::vector<std::string_view> items;   // Best first.
  std::vector<std::string_view> labels;  // Best first.
  double divisor;
  enum Others : uint8_t {
    kIgnored,
    kDetails,  // The type's channels that no rule takes become details of this metric.
    kStandIn,  // The channels with the later labels stand in when the first has no value.
  } others;
};

// Units: Documentation/hwmon/sysfs-interface.rst. Power domains overlap, so one is picked.
const std::vector<Rule>& Rules() {
  using enum Metric;
  static const auto* const rules = new std::vector<Rule>{
      {kHotspotTemperature, "temp", {"input"}, {"junction", "hotspot"}, 1e3, Rule::kIgnored},
      {kMemoryTemperature, "temp", {"input"}, {"mem", "vram"}, 1e3, Rule::kIgnored},
      {kTemperature,
       "temp",
       {"input"},
       {"edge", "pkg", "gpu", "", "junction"},
       1e3,
       Rule::kDetails},
      {kPower,
       "power",
       {"average", "input"},
       {"ppt", "slowppt", "card", "pkg", ""},
       1e6,
       Rule::kDetails},
      {kPowerLimit,
       "power",
       {"max", "cap"},
       {"ppt", "slowppt", "card", "pkg", ""},
       1e6,
       Rule::kStandIn},
      {kEnergy, "energy", {"input"}, {"card", "pkg", ""}, 1e6, Rule::kStandIn},
      {kMemoryClock, "freq", {"input"}, {"mclk"}, 1e6, Rule::kIgnored},
      {kCoreClock, "freq", {"input"}, {"sclk", ""}, 1e6, Rule::kDetails},
      {kVoltage, "in", {"input"}, {"vddgfx", "pkg", "gpu core", ""}, 1e3, Rule::kDetails},
  };
  return *rules;
}

std::string BaseName(const std::string& path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

std::vector<Hwmon::Channel> Hwmon::ListChannels(KeptFiles& device) {
  const Directory hwmon = device.folder().Open("hwmon");
  std::vector<Channel> channels;
  for (const Directory::Entry& chip_entry : hwmon.List()) {
    const std::string chip_path = "hwmon/" + chip_entry.name;
    const Directory chip = hwmon.Open(chip_entry.name);
    // i915 adds a chip for each tile, whose sensors cover only that.
    const SysfsFile chip_name(chip, "name");
    const std::string tile(LineAfter(chip_name.text(), "i915_"));
    const size_t first = channels.size();
    for (const Directory::Entry& file : chip.List()) {
      const std::pair<std::string_view, std::string_view> parts =
          absl::StrSplit(file.name, absl::MaxSplits('_', 1));
      const auto& [name, item] = parts;
      const size_t digits = name.find_first_of("0123456789");
      if (digits == std::string::npos || std::ranges::count(kItems, item) == 0) continue;
      const std::string stem = absl::StrCat(chip_path, "/", name);
      auto channel = std::ranges::find(channels, stem, &Channel::stem);
      if (channel == channels.end()) {
        channel = channels.insert(channel, {stem, std::string(name.substr(0, digits)), tile});
      }
      channel->items.emplace_back(item);
      if (item != "label") continue;
      const SysfsFile label(chip, file.name);
      channel->label = absl::AsciiStrToLower(label.text().substr(0, 64));
      // With its label lost, it must not pass for a sensor that has none.
      if (channel->label.empty()) channel->label = name;
    }
    std::ranges::sort(channels.begin() + static_cast<ptrdiff_t>(first), channels.end(), {},
                      [](const Channel& c) { return std::pair(c.stem.size(), c.stem); });
  }
  return channels;
}

void Hwmon::Plan(KeptFiles& device) {
  const std::vector<Channel> channels = ListChannels(device);
  const auto has = [](const Channel& channel, std::string_view item) {
    return std::ranges::count(channel.items, item) > 0;
  };
  taps_.clear();
  fans_.clear();
  energy_.clear();

  std::vector<const Channel*> taken;
  for (const Rule& rule : Rules()) {
    std::vector<Tap>& taps = rule.metric == Metric::kEnergy ? energy_ : taps_;
    const auto tap = [&](const Channel& channel, const std::string& detail) {
      if (channel.type != rule.type) return false;
      const size_t before = taps.size();
      for (const std::string_view item : rule.items) {
        if (!has(channel, item)) continue;
        taps.push_back({rule.metric, absl::StrCat(channel.stem, "_", item), rule.divisor, detail});
      }
      return taps.size() > before;
    };

    bool found = false;
    for (const std::string_view label : rule.labels) {
      for (const Channel& channel : channels) {
        if (channel.label != label || (found && rule.others != Rule::kStandIn)) continue;
        if (!tap(channel, "")) continue;
        found = true;
        taken.push_back(&channel);
        if (rule.metric == Metric::kPower && has(channel, "average") && has(channel, "input")) {
          taps.push_back({rule.metric, channel.stem + "_input", rule.divisor, "instant"});
        }
      }
    }
    if (rule.others != Rule::kDetails) continue;
    for (const Channel& channel : channels) {
      if (std::ranges::count(taken, &channel) > 0) continue;
      tap(channel, channel.label.empty() ? BaseName(channel.stem) : channel.label);
    }
  }

  for (const Channel& channel : channels) {
    if (channel.type == "fan" && has(channel, "input")) {
      fans_.push_back({Metric::kFanRpm, channel.stem + "_input", 1, BaseName(channel.stem)});
    } else if (channel.type == "pwm" && has(channel, "")) {
      const uint64_t full = SysfsFile(device.folder(), channel.stem + "_max").Count().value_or(255);
      taps_.push_back({Metric::kFanPercent, channel.stem, static_cast<double>(full) / 100});
    }
  }
}

void Hwmon::ReadFans(KeptFiles& device, DeviceReport& report) const {
  const ReadingSink sink(Source::kHwmon, report);
  std::vector<RawValue> speeds;
  for (const Tap& fan : fans_) {
    speeds.push_back(SysfsFile(device, fan.path).Number());
    if (fans_.size() > 1) sink.Add(Metric::kFanRpm, speeds.back(), fan.channel);
  }
  // Headers with no fan on them read 0, so the fastest goes first.
  std::ranges::stable_sort(speeds, std::greater(), [](const RawValue& speed) {
    return std::holds_alternative<double>(speed) ? std::get<double>(speed) : -1;
  });
  for (RawValue& speed : speeds) sink.Add(Metric::kFanRpm, std::move(speed));
}

void Hwmon::ReadEnergy(KeptFiles& device, DeviceReport& report) const {
  const ReadingSink sink(Source::kHwmon, report);
  for (const Tap& tap : energy_) {
    const SysfsFile file(device, tap.path);
    const std::optional<uint64_t> microjoules = file.Count();
    // Some xe cards have a "card" counter that stays at 0.
    if (microjoules == 0 && &tap != &energy_.back()) continue;
    sink.Add(Metric::kEnergy, file, tap.divisor);
    if (!microjoules) {
      sink.Add(Metric::kPower, file.Problem());
      return;
    }
    sink.Add(Metric::kPower, Counter{.count = *microjoules,
                                     .base = static_cast<uint64_t>(MonotonicNanos()),
                                     .scale = 1e3,
                                     .must_advance = true});
    return;
  }
}

void Hwmon::Read(KeptFiles& device, DeviceReport& report) {
  if (std::exchange(planned_for_, device.generation()) != device.generation()) Plan(device);
  const ReadingSink sink(Source::kHwmon, report);
  for (const Tap& tap : taps_) {
    sink.Add(tap.metric, SysfsFile(device, tap.path), tap.divisor, tap.channel);
  }
  ReadFans(device, report);
  ReadEnergy(device, report);
}

}  // namespace gpukit
