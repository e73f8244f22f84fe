#include "app/check/command.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "app/cli/exit_status.h"
#include "exporters/cli/table.h"
#include "exporters/json/writer.h"
#include "platform/console.h"
#include "platform/system.h"
#include "policy/health.h"

namespace gpukit {
namespace {

struct CheckOptions {
  std::string format = "table";
  int64_t expect = -1;
  std::string vendor;
};

absl::Status Check(const CheckOptions& options, const ReadOptions& read) {
  const auto source = OpenSource(read, {.processes = false, .lasting = false});
  if (!source.ok()) return source.status();
  absl::StatusOr<Snapshot> snapshot = FirstSnapshot(**source);
  if (!snapshot.ok()) return snapshot.status();
  std::erase_if(snapshot->gpus, [&](const Gpu& gpu) {
    return !options.vendor.empty() && gpu.identity.vendor != options.vendor;
  });
  const Health health = HealthOf(
      *snapshot, options.expect < 0 ? std::nullopt : std::optional<size_t>(options.expect));
  const absl::Status status =
      WriteOutput(options.format == "json" ? HealthToJson(*snapshot, health)
                                           : HealthToText(*snapshot, health, WantsColor()));
  return !status.ok() || health.state == Health::State::kOk ? status
                                                            : ExitWith(PluginStatus(health.state));
}

}  // namespace

void AddCheckCommand(ReadOptions& read, std::vector<Command>& commands) {
  const auto options = std::make_shared<CheckOptions>();
  Command command = {
      .name = "check",
      .summary = "Say whether each GPU is healthy, and if not, why and what to do",
      .description =
          "The first line sums it up. The exit status is that of a monitoring "
          "plug-in: 0 ok, 1 degraded, 2 failed, 3 unknown or wrong usage.",
      .flags = {{"--expect", "N", "Fail if there are fewer GPUs", &options->expect},
                {"--vendor", "NAME", "Judge and count only its GPUs, such as nvidia",
                 &options->vendor},
                {"--format",
                 "FORMAT",
                 "table (the default) or json",
                 &options->format,
                 {"table", "json"}}},
      .examples = {{"gpukit check --vendor nvidia --expect 8", "Before a node takes a job"}},
      .run = [options, &read] { return Check(*options, read); },
      .failure_status = PluginStatus(Health::State::kUnknown)};
  AddReadFlags(read, command.flags);
  RemoveFlags({"--tenants"}, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
