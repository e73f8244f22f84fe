#include "app/report/command.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "exporters/cost/html.h"
#include "exporters/cost/json.h"
#include "exporters/cost/table.h"
#include "exporters/recording/reader.h"
#include "platform/console.h"
#include "platform/log_file/log_file.h"
#include "platform/output/output_file.h"
#include "platform/output/progress.h"
#include "platform/system.h"
#include "policy/cost.h"
#include "policy/cost_meter.h"
#include "sampler/gpu_filter.h"

namespace gpukit {
namespace {

struct ReportOptions {
  std::string path;
  std::string format;  // Empty to go by the name of `output`.
  std::string output;
};

absl::StatusOr<Cost> ReadCost(ReadOptions read) {
  Progress progress;
  bool damaged = false;
  read.log = [&, log = read.log](std::string_view message) {
    damaged = true;
    progress.Clear();
    log(message);
  };
  absl::StatusOr<recording::Reader> reader = OpenRecording(read);
  if (!reader.ok()) return reader.status();

  std::set<std::string> unmatched(read.gpus.begin(), read.gpus.end());
  CostMeter meter({.wanted = [&](const Gpu& gpu) {
    const auto names = [&](const std::string& typed) { return Names(typed, gpu); };
    std::erase_if(unmatched, names);
    return read.gpus.empty() || std::ranges::any_of(read.gpus, names);
  }});
  const std::optional<uint64_t> size = reader->Size();
  const auto from_start = [&](uint64_t place) {
    return static_cast<double>(place - reader->Start());
  };
  for (uint64_t offset = 0, count = 1;; ++count) {
    const absl::StatusOr<const Snapshot*> snapshot = reader->Advance(offset);
    if (absl::IsOutOfRange(snapshot.status()) && count > 1) break;
    if (!snapshot.ok()) return snapshot.status();
    meter.Add(**snapshot);
    progress.Update(count,
                    size ? std::optional(from_start(offset) / from_start(*size)) : std::nullopt);
  }
  Cost cost = meter.Finish();
  if (!unmatched.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--gpu: no GPU of ", read.replay, " has the index, id or UUID '", *unmatched.begin(), "'"));
  }
  if (damaged) cost.notes.emplace_back("Parts of the recording are damaged, and were skipped.");
  return cost;
}

std::string Render(const Cost& cost, const ReportOptions& options) {
  const auto chosen = [&](const std::string& format) {
    return options.format.empty() ? absl::EndsWithIgnoreCase(options.output, "." + format)
                                  : options.format == format;
  };
  if (chosen("json")) return CostToJson(cost);
  if (chosen("html") || chosen("htm")) return CostToHtml(cost);
  if (!options.output.empty()) return CostToTable(cost, 80, /*color=*/false);
  return CostToTable(cost, std::max(TerminalColumns().value_or(80), 48), WantsColor());
}

bool HoldsSnapshot(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(std::u8string(path.begin(), path.end()), ignored))
    return false;
  absl::StatusOr<recording::Reader> reader = recording::Reader::Open(path, [](std::string_view) {});
  return reader.ok() && reader->Next(0).ok();
}

absl::Status Report(const ReportOptions& options, ReadOptions read) {
  if (LogFile::Same(options.output, options.path)) {
    return absl::InvalidArgumentError("--output names the recording");
  }
  if (!options.output.empty()) {
    if (HoldsSnapshot(options.output)) {
      return absl::InvalidArgumentError("--output: " + options.output + " is a recording");
    }
    if (absl::Status status = CheckWritable(options.output); !status.ok()) return status;
  }
  read.replay = options.path;
  const absl::StatusOr<Cost> cost = ReadCost(std::move(read));
  if (!cost.ok()) return cost.status();
  const std::string text = Render(*cost, options);
  return options.output.empty() ? WriteOutput(text) : WriteOutputFile(options.output, text);
}

}  // namespace

void AddReportCommand(ReadOptions& read, std::vector<Command>& commands) {
  const auto options = std::make_shared<ReportOptions>();
  Command command = {
      .name = "report",
      .summary = "Sum up a recording: what it cost, who used the GPUs, and what happened",
      .description =
          "Gives each GPU's energy, peak memory, mean utilization, time idle and throttled, and "
          "errors; the GPU-hours that each user and job has used and wasted; and the events. The "
          "page has plots too, and needs no other file.",
      .flags = {{"file", "FILE", "The recording, or a pipe", &options->path},
                {"--format",
                 "FORMAT",
                 "table, json or html (default by --output's name, else table)",
                 &options->format,
                 {"table", "json", "html"}},
                {"--output", "FILE", "Write the report there", &options->output}},
      .examples = {{"gpukit report week.gpukit --output week.html", "A page for a browser"},
                   {"gpukit report week.gpukit --from -1d --format json",
                    "The last day, for a script"}},
      .run = [options, &read] { return Report(*options, read); }};
  AddReadFlags(read, command.flags);
  RemoveFlags({"--root", "--demo", "--replay", "--tenants", "--timeout"}, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
