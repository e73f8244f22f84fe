#include "hal/linux/intel_pmu.h"

#include <algorithm>
#include <cerrno>
#include <iterator>
#include <string_view>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "hal/linux/attribute.h"
#include "hal/linux/drm_query.h"
#include "platform/kernel.h"

namespace gpukit {
namespace {

// By engine class: the name in xe and in i915's events, and the name in i915's fdinfo.
constexpr std::pair<std::string_view, std::string_view> kClasses[] = {
    {"rcs", "render"},         {"bcs", "copy"},    {"vcs", "video"},
    {"vecs", "video-enhance"}, {"ccs", "compute"},
};

struct Event {
  std::string engine_class;
  uint64_t busy_config;
  std::optional<uint64_t> total_config;
};

Directory OpenPmuFolder(const Directory& root, const Card& card) {
  const std::string path = "sys/bus/event_source/devices/" + card.driver;
  const std::string own = absl::StrCat(path, "_", absl::StrReplaceAll(card.id, {{":", "_"}}));
  // i915 gives the integrated GPU's PMU no suffix.
  return root.Open(card.id == "0000:00:02.0" && !root.Has(own) ? path : own);
}

// The file reads "config=0x2000" or "event=0x02".
std::optional<uint64_t> EventConfig(const Directory& pmu, const std::string& name) {
  const SysfsFile file(pmu, "events/" + name);
  uint64_t config = 0;
  if (!absl::SimpleHexAtoi(file.text().substr(file.text().find('=') + 1), &config)) {
    return std::nullopt;
  }
  return config;
}

std::vector<Event> I915Events(const Directory& pmu) {
  std::vector<Event> events;
  for (const Directory::Entry& entry : pmu.Open("events").List()) {
    if (!entry.name.ends_with("-busy")) continue;
    for (const auto& [prefix, name] : kClasses) {
      if (!entry.name.starts_with(prefix)) continue;
      if (const auto config = EventConfig(pmu, entry.name)) {
        events.push_back({std::string(name), *config});
      }
    }
  }
  return events;
}

// The bit positions are those of xe_pmu.c.
absl::StatusOr<std::vector<Event>> XeEvents(const Directory& root, const Card& card,
                                            const Directory& pmu) {
  std::vector<Event> events;
  const auto active = EventConfig(pmu, "engine-active-ticks");
  const auto total = EventConfig(pmu, "engine-total-ticks");
  if (!active || !total) return events;
  const auto engines = QueryXeEngines(root, card);
  if (!engines.ok()) return engines.status();
  for (const drm_xe_engine& engine : *engines) {
    if (engine.engine_class >= std::size(kClasses)) continue;
    const uint64_t which = uint64_t{engine.gt_id} << 60 | uint64_t{engine.engine_class} << 20 |
                           uint64_t{engine.engine_instance} << 12;
    events.push_back(
        {std::string(kClasses[engine.engine_class].first), which | *active, which | *total});
  }
  return events;
}

// Adds up counts and times. Fails if a counter does, as when its device has gone.
std::optional<PerfCount> Sum(const std::vector<Descriptor>& counters) {
  PerfCount sum;
  for (const Descriptor& counter : counters) {
    const std::optional<PerfCount> one = ReadPerfCounter(counter);
    if (!one) return std::nullopt;
    sum.count += one->count;
    sum.enabled_ns += one->enabled_ns;
  }
  return sum;
}

}  // namespace

absl::Status IntelPmu::Open(const Directory& root, const Card& card) {
  const Directory pmu = OpenPmuFolder(root, card);
  const auto events = card.driver == "xe" ? XeEvents(root, card, pmu) : I915Events(pmu);
  if (!events.ok()) return events.status();
  const std::optional<uint64_t> type = SysfsFile(pmu, "type").Count();
  // Above the fixed types, a number from another machine's sysfs means another device here.
  constexpr uint64_t kFixedTypes = 6;
  if (events->empty() || !type || (*type >= kFixedTypes && !IsLiveSysfs(pmu))) {
    return absl::NotFoundError("the kernel has no engine counters for this card");
  }
  const SysfsFile cpumask(pmu, "cpumask");
  const std::string_view cpus = cpumask.text();
  const auto cpu = NumberAfter(cpus.substr(0, cpus.find_first_of(",-")), "").value_or(0);

  std::map<std::string, EngineClass> classes;
  int error = 0;
  const auto open = [&](uint64_t config, std::vector<Descriptor>& counters) {
    counters.push_back(OpenPerfCounter(*type, config, static_cast<int>(cpu)));
    error = std::max(error, counters.back().error());
  };
  for (const Event& event : *events) {
    EngineClass& engines = classes[event.engine_class];
    open(event.busy_config, engines.busy);
    if (event.total_config) open(*event.total_config, engines.total);
    if (error == EACCES || error == EPERM) {
      return absl::PermissionDeniedError("the engine counters need CAP_PERFMON");
    }
    if (error != 0) {
      return absl::UnavailableError("cannot open the engine counters: " + ErrorText(error));
    }
  }
  classes_ = std::move(classes);
  return absl::OkStatus();
}

void IntelPmu::Read(const Directory& root, const Card& card, bool clock_runs,
                    DeviceReport& report) {
  if (classes_.empty() && (!tried_ || (clock_runs && status_.ok()))) status_ = Open(root, card);
  tried_ = true;
  const ReadingSink sink(Source::kPerfPmu, report);
  if (!status_.ok() && !absl::IsNotFound(status_)) {
    sink.Add(Metric::kUtilization, Missing{std::string(status_.message())});
  }

  uint64_t work = 0;
  bool broken = false;
  for (const auto& [name, engines] : classes_) {
    const std::optional<PerfCount> busy = Sum(engines.busy);
    const std::optional<PerfCount> total = Sum(engines.total);
    broken = !busy || !total;
    if (broken) break;
    work += busy->count;
    const uint64_t base = engines.total.empty() ? busy->enabled_ns : total->count;
    sink.Add(Metric::kUtilization, Counter{.count = busy->count, .base = base, .scale = 100}, name);
  }
  if (broken || (card.driver == "xe" && last_work_ == work)) classes_.clear();
  last_work_ = classes_.empty() ? std::nullopt : std::optional(work);
}

}  // namespace gpukit
