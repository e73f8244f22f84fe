#include "app/top/feeds.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "exporters/json/reader.h"
#include "exporters/top/scene.h"
#include "platform/clock.h"
#include "policy/snapshot.h"
#include "sampler/gpu_filter.h"

namespace gpukit::top {
namespace {

// docs/reference/limits.md states these.
constexpr HttpLimits kLimits = {.time = std::chrono::seconds(3), .bytes = 4 << 20};

absl::StatusOr<Snapshot> Fetch(HttpClient& client) {
  const absl::StatusOr<std::string> body = client.Get();
  return body.ok() ? FromJson(*body) : body.status();
}

// Keeps the GPUs in their places on the screen, but nothing that could pass for a reading.
void MarkDown(std::string_view problem, Machine& machine) {
  machine.state = Machine::State::kDown;
  machine.problem = problem;
  machine.snapshot.backends.clear();
  machine.snapshot.tenants.clear();
  machine.snapshot.broker.reset();
  for (Gpu& gpu : machine.snapshot.gpus) {
    gpu = {.index = gpu.index, .identity = gpu.identity};
    gpu.metrics.fill(Value::Unavailable("the host is down"));
  }
}

}  // namespace

void FeedFromSource(SnapshotSource& source, FeedState& feeds) {
  Machine machine = {.state = Machine::State::kUp};
  const auto sample = [&](bool into_history) {
    absl::StatusOr<Snapshot> snapshot = source.Next();
    if (!snapshot.ok()) return feeds.Stop(snapshot.status());
    machine.snapshot = *std::move(snapshot);
    if (into_history) machine.history.Add(machine.snapshot);
    feeds.Publish(0, machine);
  };
  sample(/*into_history=*/false);
  if (!feeds.Sleep(std::min(kRateWindow, feeds.interval()))) return;
  FeedState::Clock::time_point beat = FeedState::Clock::now();
  do {
    sample(/*into_history=*/true);
  } while (feeds.Wait(beat));
}

void FeedFromHost(const Host& host, std::span<const std::string> gpus, size_t place,
                  FeedState& feeds) {
  Machine machine = {host.address};
  HttpClient client(host.url, kLimits, host.credentials);
  FeedState::Clock::time_point beat = FeedState::Clock::now();
  do {
    if (absl::StatusOr<Snapshot> snapshot = Fetch(client); snapshot.ok()) {
      // An id or a UUID is bound to be missing on all hosts but one.
      const absl::Status kept = KeepGpus(gpus, *snapshot);
      if (!kept.ok() && snapshot->gpus.empty())
        feeds.Log(host.address + ": " + std::string(kept.message().substr(0, 500)));
      machine.state = Machine::State::kUp;
      machine.snapshot = *std::move(snapshot);
    } else {
      MarkDown(snapshot.status().message(), machine);
    }
    // The hosts' clocks may differ, and one that is down has none.
    machine.snapshot.unix_ms = UnixMillis();
    machine.history.Add(machine.snapshot);
    feeds.Publish(place, machine);
  } while (feeds.Wait(beat));
}

}  // namespace gpukit::top
