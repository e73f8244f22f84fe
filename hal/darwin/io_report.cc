#include "hal/darwin/io_report.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "absl/strings/ascii.h"
#include "platform/clock.h"

namespace gpukit::darwin {
namespace {

// The power manager lists pairs of hertz and voltage, of which the first is "off".
std::vector<uint32_t> ClockStates(const std::shared_ptr<const Api>& api) {
  std::vector<uint32_t> megahertz;
  const std::optional<Entry> manager = Entry::Named(api, "AppleARMIODevice", "pmgr");
  if (!manager) return megahertz;
  const std::string table =
      manager->CopyProperties().value_or(Properties()).Data("voltage-states9");
  for (size_t at = 8; at + 8 <= table.size(); at += 8) {
    uint32_t hertz = 0;
    std::memcpy(&hertz, &table[at], sizeof hertz);
    megahertz.push_back(hertz / 1'000'000);
  }
  return megahertz;
}

std::optional<double> JoulesOf(std::string_view unit) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"mJ", 1e-3}, {"uJ", 1e-6}, {"nJ", 1e-9}};
  for (const auto& [name, joules] : kUnits) {
    if (absl::StripAsciiWhitespace(unit) == name) return joules;
  }
  return std::nullopt;
}

void Add(Metric metric, RawValue value, DeviceReport& report) {
  report.readings.push_back({metric, Source::kIoReport, std::move(value)});
}

}  // namespace

IoReport::IoReport(std::shared_ptr<const Api> api) : api_(std::move(api)) {}

IoReport::Subscription IoReport::Subscribe(const char* group, const char* subgroup) const {
  if (!api_->has_io_report) return {};
  const auto group_name = NewString(*api_, group);
  const auto subgroup_name = subgroup != nullptr ? NewString(*api_, subgroup) : nullptr;
  if (!group_name || (subgroup != nullptr && !subgroup_name)) return {};
  const auto wanted =
      Own(*api_, api_->IOReportCopyChannelsInGroup(group_name.get(), subgroup_name.get(), 0, 0, 0));
  if (!wanted) return {};
  CFTypeRef granted = nullptr;
  auto handle =
      Own(*api_, api_->IOReportCreateSubscription(nullptr, wanted.get(), &granted, 0, nullptr));
  if (!handle) return {};
  return {Own(*api_, granted), std::move(handle)};
}

Properties IoReport::Sample(const Subscription& subscription, const std::string& name) const {
  if (!subscription.channels) return {};
  const Properties sample(api_, api_->IOReportCreateSamples(subscription.handle.get(),
                                                            subscription.channels.get(), nullptr));
  for (const Properties& channel : sample.Dictionaries("IOReportChannels")) {
    if (TextOf(*api_, api_->IOReportChannelGetChannelName(channel.get())) == name) return channel;
  }
  return {};
}

void IoReport::ReadEnergy(DeviceReport& report) const {
  const Properties channel = Sample(energy_, "GPU Energy");
  const std::optional<double> joules =
      channel.exists() ? JoulesOf(TextOf(*api_, api_->IOReportChannelGetUnitLabel(channel.get())))
                       : std::nullopt;
  const int64_t count = joules ? api_->IOReportSimpleGetIntegerValue(channel.get(), 0) : -1;
  if (!joules || count < 0) {
    for (const Metric metric : {Metric::kPower, Metric::kEnergy}) {
      Add(metric, Missing{"IOReport does not count this GPU's energy"}, report);
    }
    return;
  }
  Add(Metric::kEnergy, static_cast<double>(count) * *joules, report);
  Add(Metric::kPower,
      Counter{static_cast<uint64_t>(count), static_cast<uint64_t>(MonotonicNanos()), *joules * 1e9},
      report);
}

// The mean over the time in which the GPU was on.
RawValue IoReport::Clock() {
  const Properties channel = Sample(states_, "GPUPH");
  if (!channel.exists()) return Missing{"IOReport does not count this GPU's clock states"};
  Counter mean;
  size_t next = 0;
  for (int32_t state = 0; state < api_->IOReportStateGetCount(channel.get()); ++state) {
    const std::string name =
        TextOf(*api_, api_->IOReportStateGetNameForIndex(channel.get(), state));
    if (name == "OFF" || name == "IDLE" || name == "DOWN") continue;
    const auto ticks = static_cast<uint64_t>(api_->IOReportStateGetResidency(channel.get(), state));
    const size_t index = next++;
    if (ticks == 0) continue;
    if (index >= megahertz_.size()) return Missing{"macOS does not tell each state's clock"};
    mean.count += ticks * megahertz_[index];
    mean.base += ticks;
  }
  if (std::exchange(active_ticks_, mean.base) == mean.base) return 0.0;
  return mean;
}

void IoReport::Read(DeviceReport& report) {
  if (!energy_.channels) energy_ = Subscribe("Energy Model", nullptr);
  if (!states_.channels) states_ = Subscribe("GPU Stats", "GPU Performance States");
  if (states_.channels && megahertz_.empty()) megahertz_ = ClockStates(api_);
  ReadEnergy(report);
  Add(Metric::kCoreClock, Clock(), report);
  if (!megahertz_.empty()) {
    Add(Metric::kCoreClockMax, static_cast<double>(std::ranges::max(megahertz_)), report);
  }
}

}  // namespace gpukit::darwin
