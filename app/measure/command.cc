#include "app/measure/command.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "app/cli/exit_status.h"
#include "exporters/cost/json.h"
#include "exporters/cost/table.h"
#include "platform/output/error_terminal.h"
#include "platform/output/output_file.h"
#include "platform/process/child.h"
#include "platform/process/family.h"
#include "policy/cost.h"
#include "sampler/measurement.h"

namespace gpukit {
namespace {

struct MeasureOptions {
  std::string format = "table";
  std::string output;
  std::chrono::nanoseconds interval = kMeasureInterval;
  std::vector<std::string> program;
};

absl::Status Measure(const MeasureOptions& options, const ReadOptions& read) {
  if (!read.replay.empty()) {
    return absl::InvalidArgumentError(
        "measure watches live GPUs; for a recording, use gpukit report");
  }
  if (!options.output.empty()) {
    if (absl::Status status = CheckWritable(options.output); !status.ok()) return status;
  }
  auto source = OpenSource(read);
  if (!source.ok()) return source.status();
  const auto family = std::make_shared<Family>(read.root, /*with_self=*/false);
  const auto measurement =
      Measurement::Start(*std::move(source), options.interval,
                         [family](int64_t pid) { return family->Includes(pid); });
  if (!measurement.ok()) return measurement.status();

  const absl::StatusOr<int> ended = RunChild(options.program);
  if (!ended.ok())
    return ExitWith(absl::IsNotFound(ended.status()) ? 127 : 126, ended.status().message());
  const Cost cost = (*measurement)->Stop();

  const int width = options.output.empty() ? ErrorTerminalColumns().value_or(80) : 80;
  const std::string text = options.format == "json"
                               ? CostToJson(cost, *ended)
                               : CostToTable(cost, std::max(width, 48), /*color=*/false);
  absl::Status written;
  if (!options.output.empty()) written = WriteOutputFile(options.output, text);
  // The run cannot be had again, so its summary is shown even if the file has failed.
  if (options.output.empty() || !written.ok()) std::fwrite(text.data(), 1, text.size(), stderr);
  return *ended == 0 ? written : ExitWith(*ended, written.message());
}

}  // namespace

void AddMeasureCommand(ReadOptions& read, std::vector<Command>& commands) {
  const auto options = std::make_shared<MeasureOptions>();
  Command command = {
      .name = "measure",
      .summary = "Run a program, and say what it cost",
      .description =
          "Gives each GPU's energy, peak memory, mean utilization, time idle and throttled, and "
          "errors, and the utilization and memory of the program's own processes. The summary goes "
          "to standard error. The exit status is the program's, 128 plus a signal that ended it, "
          "127 if it is not found, or 126 if it cannot be run.",
      .flags = {{"--format",
                 "FORMAT",
                 "table (the default) or json",
                 &options->format,
                 {"table", "json"}},
                {"--output", "FILE", "Write the summary there", &options->output},
                {"--interval", "TIME", "The time between samples (default 100ms)",
                 &options->interval},
                {"program", "PROGRAM", "The program and its arguments", &options->program}},
      .examples = {{"gpukit measure -- python3 train.py", "What a training run costs"},
                   {"gpukit measure --gpu 0 --format json --output cost.json -- ./bench",
                    "One GPU, for a script"}},
      .run = [options, &read] { return Measure(*options, read); }};
  AddReadFlags(read, command.flags);
  RemoveFlags({"--tenants", "--from", "--to"}, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
