#include "app/reading/reading.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/status/status.h"
#include "app/reading/period.h"
#include "app/reading/replay_source.h"
#include "app/tenants/tenant_source.h"
#include "exporters/recording/reader.h"
#include "hal/demo/demo_backend.h"
#include "hal/scheduler/backends.h"
#include "platform/system.h"
#include "sampler/backends/backends.h"
#include "sampler/backends/optional_backends.h"
#include "sampler/gpu_filter.h"

namespace gpukit {

void AddReadFlags(ReadOptions& options, std::vector<Flag>& flags) {
  flags.insert(
      flags.end(),
      {{"--gpu", "GPU", "Only this GPU, by index, id or UUID; repeatable", &options.gpus},
       {"--root", "DIR", "Read DIR/sys and DIR/proc: a host mounted in a container, or a capture",
        &options.root},
       {"--demo", "", "Show made-up GPUs", &options.demo},
       {"--replay", "FILE", "Read a recording, not this machine", &options.replay},
       {"--from", "WHEN",
        "Skip a recording up to '2027-01-03 14:30', 14:30, +10m after its start or -1h before its "
        "end",
        &options.from},
       {"--to", "WHEN", "Stop reading a recording after that moment", &options.to},
       {"--tenants", "SOCKET", "Add the tenants of this status socket of a broker",
        &options.tenants},
       {"--timeout", "TIME",
        "How long a sample waits for a driver that makes no progress (default 700ms)",
        &options.timeout}});
}

void RemoveFlags(std::initializer_list<std::string_view> names, std::vector<Flag>& flags) {
  std::erase_if(flags, [&](const Flag& flag) { return std::ranges::count(names, flag.name) > 0; });
}

absl::Status CheckReadFlags(const ReadOptions& options) {
  if (options.replay.empty() && !(options.from.empty() && options.to.empty())) {
    return absl::InvalidArgumentError("--from and --to need a recording; give --replay");
  }
  if (options.timeout < std::chrono::milliseconds(1)) {
    return absl::InvalidArgumentError("--timeout must be at least 1ms");
  }
  if (options.demo && !options.root.empty()) {
    return absl::InvalidArgumentError("give --demo or --root, not both");
  }
  if (!options.replay.empty() && (options.demo || !options.root.empty())) {
    return absl::InvalidArgumentError("--replay goes with neither --demo nor --root");
  }
  if (!options.replay.empty() && !options.tenants.empty()) {
    return absl::InvalidArgumentError("a recording has its own tenants; give --tenants to record");
  }
  return absl::OkStatus();
}

absl::StatusOr<recording::Reader> OpenRecording(const ReadOptions& options) {
  if (absl::Status status = CheckReadFlags(options); !status.ok()) return status;
  absl::StatusOr<recording::Reader> reader = recording::Reader::Open(options.replay, options.log);
  if (!reader.ok()) return reader;
  if (absl::Status status = SelectPeriod(options.from, options.to, *reader); !status.ok()) {
    return status;
  }
  return reader;
}

absl::StatusOr<Backends> OpenBackends(const ReadOptions& options) {
  if (absl::Status status = CheckReadFlags(options); !status.ok()) return status;
  if (!options.replay.empty()) {
    return absl::InvalidArgumentError("this command examines a machine, and cannot take --replay");
  }
  if (options.demo) return Backends{MakeDemoBackend()};
  absl::StatusOr<Backends> backends = SystemBackends(options.root);
  if (!backends.ok()) return backends;
  AddOptionalBackends(options.root, *backends);
  for (auto& scheduler : MakeSchedulerBackends(options.root.empty() ? "/" : options.root)) {
    backends->push_back(std::move(scheduler));
  }
  return backends;
}

absl::StatusOr<std::unique_ptr<SnapshotSource>> OpenSource(const ReadOptions& options,
                                                           const Wishes& wishes) {
  if (!options.replay.empty()) {
    absl::StatusOr<recording::Reader> reader = OpenRecording(options);
    if (!reader.ok()) return reader.status();
    return FilterGpus(std::make_unique<ReplaySource>(*std::move(reader)), options.gpus);
  }
  const absl::StatusOr<Backends> backends = OpenBackends(options);
  if (!backends.ok()) return backends.status();
  auto live =
      std::make_unique<LiveSource>(*backends, LiveSource::Options{.timeout = options.timeout,
                                                                  .demo = options.demo,
                                                                  .log = options.log,
                                                                  .wishes = wishes,
                                                                  .gpus = options.gpus});
  std::unique_ptr<SnapshotSource> source = FilterGpus(std::move(live), options.gpus);
  if (options.tenants.empty()) return source;
  return WithTenants(std::move(source), options.tenants, options.timeout, options.log);
}

std::optional<std::string> GpusOfOwnJob() {
  for (const char* name : {"SLURM_STEP_GPUS", "SLURM_JOB_GPUS"}) {
    if (const char* const numbers = std::getenv(name)) return numbers;
  }
  return std::getenv("SLURM_JOB_ID") == nullptr ? std::nullopt : std::optional<std::string>("");
}

}  // namespace gpukit
