#include "library/gpukit.h"

#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/strip.h"
#include "hal/demo/demo_backend.h"
#include "policy/catalog.h"
#include "policy/snapshot.h"
#include "sampler/backends/backends.h"
#include "sampler/collector.h"
#include "sampler/live_source.h"
#include "sampler/worker_pool.h"

namespace gpukit::api {
namespace {

Metric Publish(const Value& value) {
  if (value.state == Freshness::kUnavailable) return {.reason = value.reason};
  return {.value = value.fresh() ? std::optional(value.number) : std::nullopt,
          .seeded = !value.fresh(),
          .source = std::string(Name(value.source))};
}

Gpu Publish(const gpukit::Gpu& gpu) {
  Gpu result = {.index = gpu.index,
                .id = gpu.identity.id,
                .uuid = gpu.identity.uuid,
                .vendor = gpu.identity.vendor,
                .name = gpu.identity.name,
                .driver = gpu.identity.driver,
                .state = std::string(Name(gpu.state)),
                .processes_reason = gpu.processes_reason};
  for (const MetricInfo& info : AllMetrics()) {
    result.metrics.emplace(info.name, Publish(gpu[info.metric]));
  }
  for (const gpukit::Process& process : gpu.processes) {
    result.processes.push_back({.pid = process.info.pid,
                                .name = process.info.name,
                                .user = process.info.user,
                                .memory_bytes = process.memory_bytes,
                                .utilization_percent = process.utilization_percent});
  }
  return result;
}

class LiveReader : public Reader {
 public:
  LiveReader(const Backends& backends, const Options& options)
      : source_(
            backends,
            {.timeout = options.timeout, .demo = options.demo, .log = [](std::string_view) {}}) {}

  Snapshot Read() override {
    const gpukit::Snapshot snapshot = source_.Next().value();
    Snapshot result = {
        .time = std::chrono::system_clock::time_point(std::chrono::milliseconds(snapshot.unix_ms)),
        .demo = snapshot.demo};
    for (const gpukit::Gpu& gpu : snapshot.gpus) result.gpus.push_back(Publish(gpu));
    for (const BackendStatus& backend : snapshot.backends) {
      if (backend.state != BackendStatus::State::kFailed) continue;
      result.failures.push_back(backend.name + ": " + backend.message);
    }
    return result;
  }

 private:
  LiveSource source_;
};

absl::StatusOr<Backends> ChooseBackends(const Options& options) {
  if (options.timeout.count() < 1 || options.timeout > std::chrono::hours(24)) {
    return absl::InvalidArgumentError("timeout is not between 1ms and 24h");
  }
  if (!options.demo) return SystemBackends(options.root);
  if (!options.root.empty()) return absl::InvalidArgumentError("give demo or root, not both");
  return Backends{MakeDemoBackend()};
}

}  // namespace

std::unique_ptr<Reader> Reader::Open(const Options& options, std::string& error) {
  const absl::StatusOr<Backends> backends = ChooseBackends(options);
  if (backends.ok()) return std::make_unique<LiveReader>(*backends, options);
  // The back ends spell `root` as a flag.
  error = absl::StripPrefix(backends.status().message(), "--");
  return nullptr;
}

bool Reader::AnyCallAbandoned() { return WorkerPool::AnyAbandoned(); }

}  // namespace gpukit::api
