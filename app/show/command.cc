#include "app/show/command.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "app/hosts/flags.h"
#include "app/show/hosts.h"
#include "app/show/render.h"
#include "app/version.h"
#include "exporters/common/fields.h"
#include "platform/console.h"
#include "platform/system.h"
#include "policy/snapshot.h"
#include "sampler/source.h"
#include "sampler/ticker.h"

namespace gpukit {
namespace {

using std::chrono::nanoseconds;

constexpr nanoseconds kNoInterval(-1);
constexpr int64_t kNoCount = -1;

struct ShowOptions {
  std::string format = "table";
  std::vector<std::string> fields;
  std::string compat;
  bool verbose = false;
  nanoseconds interval = kNoInterval;
  int64_t count = kNoCount;
  nanoseconds window = kRateWindow;
  HostOptions hosts;
  bool version = false;
};

bool ShowsSeededValues(const Gpu& gpu, const Fields& fields) {
  if (!fields.chosen()) return HasSeededValues(gpu);
  const auto seeded = [&](Metric metric) { return gpu[metric].state == Freshness::kSeeded; };
  return std::ranges::any_of(fields.metrics(), seeded) ||
         (fields.Has(Attribute::kHealth) && seeded(Metric::kThrottledTime)) ||
         (fields.Has(Attribute::kProcesses) &&
          std::ranges::any_of(gpu.processes, &Process::seeded));
}

absl::Status Show(const ShowOptions& options, const ReadOptions& read) {
  if (options.version) return WriteOutput(VersionText());
  if (!options.compat.empty() && options.format != "prometheus") {
    return absl::InvalidArgumentError("--compat goes only with --format prometheus");
  }
  absl::StatusOr<Fields> fields = Fields::Parse(options.fields);
  if (!fields.ok()) return fields.status();
  const bool has_interval = options.interval != kNoInterval;
  const bool stream = has_interval || options.count != kNoCount;
  const int64_t count = stream ? std::max<int64_t>(options.count, 0) : 1;  // 0 is no limit.
  RenderOptions render = {
      .format = options.format,
      .fields = *fields,
      .verbose = options.verbose,
      .stream = stream,
      .many_hosts = options.hosts.addresses.size() > 1 || !options.hosts.files.empty(),
      .dcgm = options.compat == "dcgm"};
  const absl::StatusOr<std::vector<Host>> hosts = ReadHosts(options.hosts, read);
  if (!hosts.ok()) return hosts.status();
  if (!hosts->empty()) {
    if (render.many_hosts && options.format == "prometheus") {
      return absl::InvalidArgumentError("--format prometheus takes only one --host");
    }
    if (stream) CatchStopSignals();
    return ShowHosts(*hosts, read.gpus, std::move(render), count,
                     has_interval ? options.interval : std::chrono::seconds(1));
  }

  Wishes wishes = fields->wishes();
  wishes.lasting = stream;
  const auto opened = OpenSource(read, wishes);
  if (!opened.ok()) return opened.status();
  SnapshotSource& source = **opened;

  const nanoseconds usual_interval = std::chrono::seconds(source.live() ? 1 : 0);
  if (stream) CatchStopSignals();

  absl::StatusOr<Snapshot> snapshot = FirstSnapshot(
      source, options.window, [&](const Gpu& gpu) { return ShowsSeededValues(gpu, *fields); });

  Ticker ticker(has_interval ? options.interval : usual_interval);
  for (int64_t shown = 1; snapshot.ok(); ++shown) {
    if (absl::Status status = WriteOutput(Render(*snapshot, render)); !status.ok()) return status;
    if (shown == count || !ticker.Wait()) return absl::OkStatus();
    render.first = false;
    snapshot = source.Next();
  }
  const bool recording_ended = absl::IsOutOfRange(snapshot.status()) && !render.first;
  return recording_ended ? absl::OkStatus() : snapshot.status();
}

}  // namespace

Command ShowCommand(ReadOptions& read) {
  const auto options = std::make_shared<ShowOptions>();
  const Fields all;
  std::vector<std::string> field_names;
  field_names.reserve(all.list().size());
  for (const Field field : all.list()) field_names.emplace_back(Name(field));

  Command command = {
      .name = "gpukit",
      .summary = "Show this machine's GPUs and the processes that use them",
      .description =
          absl::StrCat("Fields: ", absl::StrJoin(field_names, ", "), ".\n",
                       "A TIME is written as 200ms, 2s or 1m. The exit status is 0, also "
                       "with no GPU; 1 on failure; 2 on wrong usage."),
      .flags = {{"--format", "FORMAT", absl::StrJoin(FormatNames(), ", ") + " (default table)",
                 &options->format, FormatNames()},
                {"--fields", "LIST", "Only these fields, separated by commas", &options->fields,
                 field_names},
                {"--compat",
                 "EXPORTER",
                 "dcgm adds dcgm-exporter's series to --format prometheus",
                 &options->compat,
                 {"dcgm"}},
                {"--verbose", "", "Show every value with its source, or why it is missing",
                 &options->verbose},
                {"--interval", "TIME", "Repeat at this interval; JSON becomes one object a line",
                 &options->interval},
                {"--count", "N", "Stop after N snapshots, 1s apart by default; 0 is no limit",
                 &options->count},
                {"--window", "TIME",
                 "Where a rate needs two samples, the time between them (default 200ms; 0 takes "
                 "only one)",
                 &options->window}},
      .examples = {{"gpukit", "Every GPU and its processes"},
                   {"gpukit --demo --verbose", "Made-up GPUs, with the source of each value"},
                   {"gpukit --gpu 0 --format json", "One GPU, for a script"},
                   {"gpukit --format csv --fields power_watts,temperature_celsius --interval 5s",
                    "A log for a spreadsheet, until Ctrl-C"},
                   {"gpukit --root /host", "The host's GPUs, from inside a container"},
                   {"gpukit --hosts nodes.txt --format csv", "The GPUs of many machines"}},
      .run = [options, &read] { return Show(*options, read); }};
  AddReadFlags(read, command.flags);
  AddHostFlags(options->hosts, command.flags);
  command.flags.push_back({"--version", "", "Show the version and the build", &options->version});
  return command;
}

}  // namespace gpukit
