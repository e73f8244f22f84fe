#include "app/reading/reading.h"

#include <utility>

#include "absl/status/status.h"
#include "app/backends/backends.h"
#include "app/level_zero/optional_backends.h"
#include "app/sampling/gpu_filter.h"
#include "hal/demo/demo_backend.h"

namespace gpukit {

void AddReadFlags(ReadOptions& options, std::vector<Flag>& flags) {
  flags.insert(
      flags.end(),
      {{"--gpu", "GPU", "Only this GPU, by index, id or UUID; repeatable", &options.gpus},
       {"--root", "DIR", "Read DIR/sys and DIR/proc: a host mounted in a container, or a capture",
        &options.root},
       {"--demo", "", "Show made-up GPUs", &options.demo},
       {"--timeout", "TIME", "How long a sample waits for a slow driver (default 700ms)",
        &options.timeout}});
}

absl::StatusOr<Backends> OpenBackends(const ReadOptions& options) {
  if (options.timeout < std::chrono::milliseconds(1)) {
    return absl::InvalidArgumentError("--timeout must be at least 1ms");
  }
  if (options.demo) {
    if (!options.root.empty()) return absl::InvalidArgumentError("give --demo or --root, not both");
    return Backends{MakeDemoBackend()};
  }
  absl::StatusOr<Backends> backends = SystemBackends(options.root);
  if (backends.ok()) AddOptionalBackends(options.root, *backends);
  return backends;
}

absl::StatusOr<std::unique_ptr<SnapshotSource>> OpenSource(const ReadOptions& options) {
  const absl::StatusOr<Backends> backends = OpenBackends(options);
  if (!backends.ok()) return backends.status();
  auto live = std::make_unique<LiveSource>(
      *backends,
      LiveSource::Options{.timeout = options.timeout, .demo = options.demo, .log = options.log});
  return FilterGpus(std::move(live), options.gpus);
}

}  // namespace gpukit
