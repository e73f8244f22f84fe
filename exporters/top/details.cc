#include "exporters/top/details.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "exporters/common/format.h"
#include "exporters/top/spelling.h"
#include "policy/catalog.h"
#include "policy/health.h"

namespace gpukit::top {
namespace {

Line ValueLine(std::string_view label, const Value& value, Unit unit) {
  return {.kind = Line::Kind::kValue,
          .label = std::string(label),
          .text = value.fresh() ? HumanValue(value.number, unit) : std::string(kUnknown),
          .note = value.state == Freshness::kUnavailable ? value.reason
                                                         : std::string(Name(value.source)),
          .style = value.fresh() ? kBold : kFaint};
}

Section Engines(const Gpu& gpu) {
  Section section = {"Engines"};
  for (const auto& [name, value] : gpu.engines) {
    Line& line = section.lines.emplace_back(ValueLine(name, value, Unit::kPercent));
    line.kind = Line::Kind::kGauge;
    if (value.fresh()) line.share = value.number / 100;
  }
  return section;
}

Section Past(const Item& item) {
  const Window window = item.window == Window::zero() ? History::kLongest : item.window;
  Section section;
  for (size_t i = 0; i < kSeriesCount; ++i) {
    const auto series = static_cast<Series>(i);
    const Trace trace = item.machine->history.Read(*item.gpu, series, window, 0);
    if (!trace.mean || trace.seconds == 0) continue;
    section.title = "History, " + SpellReach(window, trace);
    section.lines.push_back({.label = std::string(LevelOf(*item.gpu, series).label),
                             .text = SpellMeanAndPeak(trace, series)});
  }
  return section;
}

Section Metrics(const Gpu& gpu) {
  Section section = {"Metrics and their sources"};
  for (const MetricInfo& info : AllMetrics()) {
    if (gpu[info.metric].state == Freshness::kUnavailable) continue;
    section.lines.push_back(ValueLine(info.label, gpu[info.metric], info.unit));
  }
  return section;
}

Section Sensors(const Gpu& gpu) {
  Section section = {"Further sensors"};
  for (const Sensor& sensor : gpu.sensors) {
    section.lines.push_back(ValueLine(sensor.name, sensor.value, Info(sensor.metric).unit));
  }
  return section;
}

Section Partitions(const Gpu& gpu) {
  const auto bytes = [](std::optional<uint64_t> count) {
    return count ? HumanBytes(static_cast<double>(*count)) : std::string(kUnknown);
  };
  Section section = {"Partitions"};
  for (const Partition& part : gpu.partitions) {
    section.lines.push_back({.label = part.id,
                             .text = absl::StrCat(part.name, " ", bytes(part.memory_used_bytes),
                                                  " of ", bytes(part.memory_total_bytes))});
  }
  return section;
}

Section Device(const Item& item) {
  Section section = {"Device"};
  const auto add = [&](std::string label, std::string text) {
    if (!text.empty())
      section.lines.push_back({.label = std::move(label), .text = std::move(text)});
  };
  add("host", item.machine->snapshot.host);
  add("address", item.machine->address);
  add("state", item.Absence());
  if (item.gpu == nullptr) return section;
  const Gpu& gpu = *item.gpu;
  const Health health = HealthOf(gpu);
  add("health", std::string(Name(health.state)));
  for (const Health::Reason& reason : health.reasons)
    add(reason.code, absl::StrCat(reason.text, "; ", reason.remedy));
  add("name", gpu.identity.name);
  add("id", gpu.identity.id);
  add("uuid", gpu.identity.uuid);
  add("vendor", gpu.identity.vendor);
  add("driver", gpu.identity.driver);
  for (const auto& [key, text] : gpu.identity.properties) {
    add(absl::StrReplaceAll(key, {{"_", " "}}), text);
  }
  if (gpu.throttle_reasons) {
    add("throttled",
        gpu.throttle_reasons->empty() ? "no" : absl::StrJoin(*gpu.throttle_reasons, ", "));
  }
  add("processes", gpu.processes_reason);
  return section;
}

Section Backends(const Snapshot& snapshot) {
  Section section = {"Back ends"};
  for (const BackendStatus& backend : snapshot.backends) {
    section.lines.push_back(
        {.label = backend.name,
         .text = absl::StrCat(Name(backend.state), backend.message.empty() ? "" : ": ",
                              backend.message),
         .style = backend.state == BackendStatus::State::kFailed ? kWarning : Style()});
  }
  return section;
}

Section Missing(const Gpu& gpu) {
  std::map<std::string_view, std::vector<std::string_view>> labels_by_reason;
  for (const MetricInfo& info : AllMetrics()) {
    const Value& value = gpu[info.metric];
    if (value.state == Freshness::kUnavailable)
      labels_by_reason[value.reason].push_back(info.label);
  }
  Section section = {"Not available"};
  for (const auto& [reason, labels] : labels_by_reason) {
    const bool all = labels.size() == kMetricCount;
    section.lines.push_back({.text = absl::StrCat(reason, ":")});
    section.lines.push_back(
        {.text = all ? "every metric" : absl::StrJoin(labels, ", "), .style = kFaint});
  }
  return section;
}

}  // namespace

std::vector<Section> Details(const Item& item) {
  const Snapshot& snapshot = item.machine->snapshot;
  if (item.gpu == nullptr) return {Device(item), Backends(snapshot)};
  const Gpu& gpu = *item.gpu;
  return {Engines(gpu),    Metrics(gpu), Past(item),         Sensors(gpu),
          Partitions(gpu), Device(item), Backends(snapshot), Missing(gpu)};
}

}  // namespace gpukit::top
