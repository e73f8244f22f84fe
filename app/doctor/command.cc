#include "app/doctor/command.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <future>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "app/doctor/bundle.h"
#include "app/sharing_commands.h"
#include "app/version.h"
#include "exporters/cli/grid.h"
#include "exporters/common/format.h"
#include "hal/backend.h"
#include "platform/console.h"
#include "platform/system.h"
#include "platform/text.h"
#include "policy/catalog.h"
#include "policy/health.h"
#include "policy/merger.h"
#include "sampler/collector.h"
#include "sampler/source.h"
#include "sampler/worker_pool.h"

namespace gpukit {
namespace {

// Longer than a sample waits, so that a driver that is only slow gets a verdict.
constexpr auto kLeastPatience = std::chrono::seconds(5);

// What is wrong with a sensor's file, if anything. Libraries answer for themselves.
std::string Fault(const Reading& reading) {
  if (reading.source != Source::kHwmon && reading.source != Source::kSysfs) return "";
  if (reading.metric == Metric::kMemoryFree) return "";  // No file has it.
  if (const auto* missing = std::get_if<Missing>(&reading.value)) return missing->reason;
  const auto* number = std::get_if<double>(&reading.value);
  const MetricInfo& info = Info(reading.metric);
  if (number == nullptr || *number == 0 || Admit(*number, info.bounds)) return "";
  return absl::StrCat(info.name, " has the implausible value ", *number);
}

// Some faults show only when the sensors are read.
void CheckSample(const Round& round, std::vector<Finding>& findings) {
  constexpr Finding::State kProblem = Finding::State::kProblem;
  for (const BackendStatus& backend : round.backends) {
    const bool explained = std::ranges::any_of(findings, [&](const Finding& finding) {
      return finding.source == backend.name && finding.state == kProblem;
    });
    if (backend.state != BackendStatus::State::kFailed || explained) continue;
    findings.push_back({backend.name, kProblem, backend.message,
                        "gpukit --timeout 10s  # if that fails too, see: sudo dmesg"});
  }
  for (const Gpu& gpu : Merger().Merge(round)) {
    for (const Health::Reason& reason : HealthOf(gpu).reasons) {
      // The sources have said why a GPU has no readings.
      if (reason.code == "no_readings") continue;
      findings.push_back({"health", kProblem, absl::StrCat(gpu.identity.id, ": ", reason.text),
                          std::string(reason.remedy)});
    }
  }
  for (const DeviceReport& device : round.devices) {
    for (const Reading& reading : device.readings) {
      const std::string fault = Fault(reading);
      if (fault.empty()) continue;
      findings.push_back({std::string(Name(reading.source)), kProblem,
                          absl::StrCat(device.identity.id, ": ", fault),
                          fault.ends_with("Permission denied")
                              ? "sudo gpukit"
                              : "send a bug report with: gpukit doctor --bundle gpukit-bundle"});
    }
  }
}

// This check reads no GPU. It is a back end so that a hung driver cannot block the report.
class Sharing : public Backend {
 public:
  std::string name() const override { return "broker"; }
  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override {
    return std::vector<std::shared_ptr<Probe>>();
  }
  std::vector<Finding> Diagnose() override { return DiagnoseSharing(); }
};

std::vector<Finding> Examine(const Backends& backends, std::chrono::nanoseconds timeout) {
  using Clock = std::chrono::steady_clock;
  WorkerPool pool;
  std::vector<std::future<std::vector<Finding>>> answers;
  for (const std::shared_ptr<Backend>& backend : backends) {
    auto task = std::make_shared<std::packaged_task<std::vector<Finding>()>>(
        [backend] { return backend->Diagnose(); });
    answers.push_back(task->get_future());
    pool.poster()([task] { (*task)(); });
  }
  pool.Widen();

  const auto deadline = Clock::now() + std::max<std::chrono::nanoseconds>(timeout, kLeastPatience);
  std::vector<Finding> findings;
  Backends answered;
  for (size_t i = 0; i < backends.size(); ++i) {
    if (answers[i].wait_until(deadline) != std::future_status::ready) {
      findings.push_back({backends[i]->name(), Finding::State::kProblem,
                          "does not answer; its driver may have hung",
                          "gpukit doctor --timeout 1m"});
      continue;
    }
    for (Finding& finding : answers[i].get()) findings.push_back(std::move(finding));
    answered.push_back(backends[i]);
  }
  Collector collector(answered, timeout);
  Round round = collector.Collect(/*patient=*/true);
  // Instinct tells of throttling only by counters.
  if (std::ranges::any_of(Merger().Merge(round), [](const Gpu& gpu) {
        return gpu[Metric::kThrottledTime].state == Freshness::kSeeded;
      })) {
    std::this_thread::sleep_for(kRateWindow);
    round = collector.Collect(/*patient=*/true);
  }
  CheckSample(round, findings);
  return findings;
}

std::string Report(const std::vector<Finding>& findings, bool color) {
  constexpr std::pair<std::string_view, Style> kStates[] = {
      {"found  ", Style::kGood}, {"absent ", Style::kDim}, {"problem", Style::kAlarm}};
  constexpr int kIndent = 24;
  std::string out = absl::StrCat(VersionText(), "\n");
  for (const Finding& finding : findings) {
    const auto& [word, style] = kStates[static_cast<size_t>(finding.state)];
    const std::string lead = absl::StrFormat("%s  %-14s ", word, finding.source);
    absl::StrAppend(&out, Paint(word, style, color),
                    Wrap(lead, Printable(finding.detail), kIndent, 80).substr(word.size()));
    // Not wrapped, so that it can be copied.
    if (!finding.remedy.empty())
      absl::StrAppend(&out, "    to mend: ", Printable(finding.remedy), "\n");
  }
  const auto problems = std::ranges::count(findings, Finding::State::kProblem, &Finding::state);
  return absl::StrCat(out, "\n", problems == 0 ? "No" : absl::StrCat(problems),
                      problems == 1 ? " problem.\n" : " problems.\n");
}

absl::Status Doctor(const ReadOptions& read, const std::string& bundle) {
  if (read.demo && !bundle.empty()) {
    return absl::InvalidArgumentError("--bundle copies real files, and --demo has none");
  }
  absl::StatusOr<Backends> backends = OpenBackends(read);
  if (!backends.ok()) return backends.status();
  if (read.root.empty() && !read.demo) backends->push_back(std::make_shared<Sharing>());
  const std::vector<Finding> findings = Examine(*backends, read.timeout);
  absl::Status status = WriteOutput(Report(findings, WantsColor()));
  if (bundle.empty()) return status;
  status.Update(WriteBundle(read, bundle, Report(findings, false)));
  if (!status.ok()) return status;
  return WriteOutput(absl::StrCat("Wrote ", Printable(bundle), "; --root reads it back.\n"));
}

}  // namespace

void AddDoctorCommand(ReadOptions& read, std::vector<Command>& commands) {
  const auto bundle = std::make_shared<std::string>();
  Command command = {
      .name = "doctor",
      .summary = "Say which sources work, why others do not, and what mends it",
      .flags = {{"--bundle", "DIR",
                 "Copy the files that gpukit reads into this new folder, without serial numbers or "
                 "processes, for a bug report",
                 bundle.get()}},
      .examples = {{"gpukit doctor", "Why is a value missing?"},
                   {"gpukit doctor --bundle report && gpukit --root report",
                    "Capture this machine's GPUs, and read the capture back"}},
      .run = [&read, bundle] { return Doctor(read, *bundle); }};
  AddReadFlags(read, command.flags);
  // The doctor examines sources, so the flags that shape a snapshot do not apply.
  RemoveFlags({"--gpu", "--replay", "--from", "--to", "--tenants"}, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
