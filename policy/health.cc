#include "policy/health.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace gpukit {
namespace {

using enum Health::State;

constexpr char kReset[] = "end the GPU's jobs and reset it, or reboot";
constexpr char kReboot[] = "end the jobs and reboot; if it recurs, check the card's seat and power";
constexpr char kReplace[] = "take the GPU out of service, and have it replaced";
constexpr char kWatch[] =
    "reset the GPU when it is free; if it recurs, run the vendor's diagnostics";
constexpr char kReseatLink[] = "reset the GPUs; if it recurs, check the bridges or the baseboard";
constexpr char kCheckPower[] = "check the power supply and the card's cables";

// A threshold is met if the metric is from `least` to `most`. In `text`, # stands for the value.
struct Threshold {
  Metric metric;
  double least;
  Health::State state;
  const char* code;
  const char* text;
  const char* remedy;
  double most = INFINITY;
  std::string_view vendor;  // Empty for all.
};

constexpr Threshold kThresholds[] = {
    {Metric::kRecoveryAction, 1, kFailed, "needs_reset", "the driver asks for a reset", kReset, 1},
    {Metric::kRecoveryAction, 2, kFailed, "needs_reboot", "the driver asks for a reboot", kReboot,
     2},
    {Metric::kRecoveryAction, 3, kDegraded, "needs_drain",
     "the driver asks for its peer traffic to end",
     "end the jobs that use several GPUs, and check again", 3},
    {Metric::kRecoveryAction, 4, kFailed, "needs_reset", "the driver asks for a drain and a reset",
     kReset},
    {Metric::kEccUncorrected, 1, kFailed, "ecc_uncorrected", "uncorrected ECC or RAS errors: #",
     kReset},
    {Metric::kRepairFailed, 1, kFailed, "memory_repair_failed",
     "bad memory could not be remapped or retired", kReplace},
    {Metric::kRepairPending, 1, kDegraded, "memory_repair_pending",
     "bad memory waits to be remapped or retired", kReset},
    // NVIDIA's own limit for a return.
    {Metric::kRetiredPages, 60, kFailed, "retired_pages", "retired pages: #", kReplace, INFINITY,
     "nvidia"},
    {Metric::kLinksDown, 1, kDegraded, "link_down", "links to other GPUs that are down: #",
     kReseatLink},
    {Metric::kLinkErrors, 1, kDegraded, "link_errors",
     "uncorrected errors on links to other GPUs: #", kReseatLink},
    {Metric::kFailedReads, 1, kUnknown, "failed_reads",
     "values of its health that the driver failed to give: #", "see gpukit --verbose, and dmesg"},
    // Any link corrects a few.
    {Metric::kLinkRetries, 1000, kDegraded, "link_retries",
     "corrected errors on links to other GPUs: #", kReseatLink},
};

struct Slowdown {
  std::string_view reason;
  const char* code;
  const char* text;
  const char* remedy;
};

// A power cap or a clock limit that an operator has set is not a fault, so neither is listed.
constexpr Slowdown kSlowdowns[] = {
    {"thermal", "thermal_slowdown", "it is slowed down by heat", "check the fans and the airflow"},
    {"power_supply", "power_brake", "its power supply slows it down", kCheckPower},
    {"hardware", "hardware_slowdown", "its hardware slows it down", "check its cooling and power"},
};

// The numbers are those of nverror.h in NVIDIA's open driver. The rest, such as 13, 31, 43 and 45,
// come of a program's own fault or only inform.
struct XidRule {
  int first;
  int last;
  Health::State state;
  const char* text;
  const char* remedy;
};

constexpr XidRule kXids[] = {
    {46, 46, kFailed, "the GPU has stopped", kReset},
    {48, 48, kFailed, "a double-bit memory error", kReset},
    {58, 58, kFailed, "a fault of the memory", kReset},
    {61, 61, kDegraded, "a fault of its microcontroller", kWatch},
    {62, 62, kFailed, "its microcontroller has halted", kReset},
    {63, 63, kDegraded, "bad memory is to be remapped or retired", kWatch},
    {64, 64, kFailed, "bad memory could not be remapped or retired", kReplace},
    {74, 74, kFailed, "an NVLink error", kReseatLink},
    {79, 79, kFailed, "it has fallen off the bus", kReboot},
    {92, 92, kDegraded, "many single-bit memory errors", kWatch},
    {94, 94, kDegraded, "a memory error that was contained", kWatch},
    {95, 95, kFailed, "a memory error that was not contained", kReset},
    {110, 110, kFailed, "a security fault", kReboot},
    {119, 120, kFailed, "its firmware has hung or failed", kReset},
    {136, 136, kFailed, "an NVLink could not be trained", kReseatLink},
    {140, 140, kFailed, "a memory error that was not recovered", kReset},
    {143, 143, kFailed, "it could not be started", kReset},
    {144, 150, kDegraded, "an NVLink error", kReseatLink},
    {154, 154, kFailed, "the driver has asked for a recovery", kReset},
    {155, 155, kDegraded, "an NVLink error", kReseatLink},
    {156, 156, kDegraded, "a bad unit is to be retired", kWatch},
    {157, 157, kFailed, "a bad unit could not be retired", kReplace},
    {158, 158, kFailed, "a fatal timeout", kReset},
    {160, 160, kDegraded, "a bad memory channel is to be retired", kWatch},
    {161, 161, kFailed, "a bad memory channel could not be retired", kReplace},
    {167, 167, kFailed, "a fatal timeout of PCIe", kReboot},
    {171, 172, kFailed, "an uncorrectable memory error", kReset},
    {173, 173, kFailed, "its link to the processor has failed", kReboot},
};

// The T4 and the L4 are made to run on eight lanes too, and do in many servers.
constexpr std::string_view kEightLanesDo[] = {"10de:1eb8", "10de:27b8"};

using Reasons = std::vector<Health::Reason>;

void CheckThresholds(const Gpu& gpu, Reasons& reasons) {
  for (const Threshold& rule : kThresholds) {
    // Where the whole is not known, a part may be enough.
    const auto part = std::ranges::find(gpu.sensors, rule.metric, &Sensor::metric);
    const Value& value =
        gpu[rule.metric].fresh() || part == gpu.sensors.end() ? gpu[rule.metric] : part->value;
    if (!value.fresh() || value.number < rule.least || value.number > rule.most ||
        (!rule.vendor.empty() && rule.vendor != gpu.identity.vendor)) {
      continue;
    }
    const std::string count = absl::StrCat(std::llround(value.number));
    reasons.push_back(
        {rule.state, rule.code, absl::StrReplaceAll(rule.text, {{"#", count}}), rule.remedy});
  }
}

void CheckXids(const Gpu& gpu, Reasons& reasons) {
  for (const Sensor& sensor : gpu.sensors) {
    int code = 0;
    if (sensor.metric != Metric::kRecentXids || !sensor.value.fresh() || sensor.value.number < 1 ||
        !absl::SimpleAtoi(sensor.name, &code)) {
      continue;
    }
    for (const XidRule& rule : kXids) {
      if (code < rule.first || code > rule.last) continue;
      reasons.push_back({rule.state, absl::StrCat("xid_", code),
                         absl::StrCat("Xid ", code, ": ", rule.text), rule.remedy});
    }
  }
}

void CheckSlowdowns(const Gpu& gpu, Reasons& reasons) {
  for (const Slowdown& rule : kSlowdowns) {
    if (gpu.throttle_reasons && std::ranges::count(*gpu.throttle_reasons, rule.reason) > 0) {
      reasons.push_back({kDegraded, rule.code, rule.text, rule.remedy});
    }
  }
}

// Consumers' cards, which have no ECC, give up lanes while they are idle.
void CheckLinkWidth(const Gpu& gpu, Reasons& reasons) {
  const Value& width = gpu[Metric::kPcieWidth];
  const Value& most = gpu[Metric::kPcieWidthMax];
  const Value& busy = gpu[Metric::kUtilization];
  const bool should_be_wide =
      (busy.fresh() && busy.number >= 20) || gpu[Metric::kEccUncorrected].fresh();
  if (!width.fresh() || !most.fresh() || width.number >= most.number || !should_be_wide) return;
  const auto id = gpu.identity.properties.find("pci_id");
  if (width.number >= 8 && id != gpu.identity.properties.end() &&
      std::ranges::count(kEightLanesDo, id->second) > 0) {
    return;
  }
  reasons.push_back(
      {kDegraded, "narrow_link",
       absl::StrCat("its PCIe link has ", width.number, " of ", most.number, " lanes"),
       "reseat the card, and check its riser"});
}

Health Conclude(Reasons reasons, Health::State at_least = kOk) {
  std::ranges::stable_sort(reasons, std::greater(), &Health::Reason::state);
  return {std::max(at_least, reasons.empty() ? kOk : reasons.front().state), std::move(reasons)};
}

}  // namespace

bool HasReadings(const Gpu& gpu) {
  constexpr Metric kSignsOfLife[] = {
      Metric::kUtilization, Metric::kMemoryUsed, Metric::kSharedMemoryUsed,
      Metric::kTemperature, Metric::kPower,      Metric::kCoreClock};
  return std::ranges::any_of(
      kSignsOfLife, [&](Metric metric) { return gpu[metric].state != Freshness::kUnavailable; });
}

Health HealthOf(const Gpu& gpu) {
  Reasons reasons;
  const std::string& why = gpu[Metric::kUtilization].reason;
  if (gpu.state == DeviceState::kLost) {
    reasons.push_back({kFailed, "lost", why.empty() ? "the GPU is lost" : why, kReboot});
  } else if (gpu.state == DeviceState::kActive && !HasReadings(gpu)) {
    reasons.push_back({kUnknown, "no_readings", "it has no readings: " + why, "see gpukit doctor"});
  }
  CheckThresholds(gpu, reasons);
  CheckXids(gpu, reasons);
  CheckSlowdowns(gpu, reasons);
  CheckLinkWidth(gpu, reasons);
  return Conclude(std::move(reasons));
}

Health HealthOf(const Snapshot& snapshot, std::optional<size_t> expected_gpus) {
  Health::State worst = kOk;
  for (const Gpu& gpu : snapshot.gpus) worst = std::max(worst, HealthOf(gpu).state);
  Reasons reasons;
  const size_t count = snapshot.gpus.size();
  for (const BackendStatus& backend : snapshot.backends) {
    if (backend.state != BackendStatus::State::kFailed) continue;
    reasons.push_back({kUnknown, "source_failed", backend.message, "see gpukit doctor"});
  }
  if (count < expected_gpus.value_or(0)) {
    const bool searched = count > 0 || reasons.empty();
    reasons.push_back({searched ? kFailed : kUnknown, "missing",
                       absl::StrCat("found ", count, " of ", *expected_gpus, " GPUs"),
                       searched ? kReboot : "see gpukit doctor"});
  } else if (count == 0 && !expected_gpus) {
    reasons.push_back({kUnknown, "no_gpu", "no GPU was found", "see gpukit doctor"});
  }
  return Conclude(std::move(reasons), worst);
}

std::string Summary(const Health& health) {
  return absl::StrJoin(health.reasons, ", and ",
                       [](std::string* out, const Health::Reason& reason) { *out += reason.text; });
}

std::string_view Name(Health::State state) {
  constexpr std::string_view kNames[] = {"ok", "unknown", "degraded", "failed"};
  return kNames[static_cast<size_t>(state)];
}

int PluginStatus(Health::State state) {
  return static_cast<int>(std::ranges::find(kHealthStates, state) - std::begin(kHealthStates));
}

}  // namespace gpukit
