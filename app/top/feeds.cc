#include "app/top/feeds.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "app/hosts/remote.h"
#include "app/top/governor.h"
#include "app/top/load_meter.h"
#include "exporters/top/scene.h"
#include "platform/clock.h"
#include "platform/process/usage.h"
#include "policy/fleet.h"
#include "policy/snapshot.h"
#include "sampler/gpu_filter.h"

namespace gpukit::top {
namespace {

// docs/reference/limits.md states this.
constexpr size_t kMostFineHistories = 64;

// Keeps the GPUs in their places on the screen, but nothing that could pass for a reading.
void MarkDown(std::string_view problem, Machine& machine) {
  machine.state = Machine::State::kDown;
  machine.problem = problem;
  machine.summary = {};
  machine.snapshot.backends.clear();
  machine.snapshot.tenants.clear();
  machine.snapshot.broker.reset();
  for (Gpu& gpu : machine.snapshot.gpus) {
    gpu = {.index = gpu.index, .identity = gpu.identity};
    gpu.metrics.fill(Value::Unavailable("the host is down"));
  }
}

}  // namespace

void FeedFromSource(SnapshotSource& source, const std::string& root, FeedState& feeds) {
  Machine machine = {.state = Machine::State::kUp};
  LoadMeter meter(root);
  const auto sample = [&](bool into_history) {
    meter.Begin();
    absl::StatusOr<Snapshot> snapshot = source.Next();
    if (!snapshot.ok()) return feeds.Stop(snapshot.status());
    machine.snapshot = *std::move(snapshot);
    machine.load = meter.Finish(machine.snapshot);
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

void FeedFromHost(const Host& host, std::span<const std::string> gpus, size_t place, size_t count,
                  FeedState& feeds) {
  const bool many = count > kMostFineHistories;
  Machine machine = {.address = host.address,
                     .history = History(many ? History::kCoarse : History::kFine)};
  Remote remote(host);
  // Many hosts take turns, and do not all answer at once.
  const auto spread = std::min<std::chrono::nanoseconds>(feeds.interval(), std::chrono::seconds(2));
  if (many && !feeds.Sleep(spread * static_cast<int64_t>(place) / static_cast<int64_t>(count)))
    return;
  FeedState::Clock::time_point beat = FeedState::Clock::now();
  do {
    if (absl::StatusOr<Snapshot> snapshot = remote.Fetch(); snapshot.ok()) {
      // An id or a UUID is bound to be missing on all hosts but one.
      const absl::Status kept = KeepGpus(gpus, *snapshot);
      if (!kept.ok() && snapshot->gpus.empty())
        feeds.Log(host.address + ": " + std::string(kept.message().substr(0, 500)));
      machine.state = Machine::State::kUp;
      machine.snapshot = *std::move(snapshot);
      machine.summary = Summarize(machine.snapshot);
    } else {
      MarkDown(snapshot.status().message(), machine);
    }
    // The hosts' clocks may differ, and one that is down has none.
    machine.snapshot.unix_ms = UnixMillis();
    machine.history.Add(machine.snapshot);
    feeds.Publish(place, machine);
  } while (feeds.Wait(beat));
}

void Govern(FeedState& feeds) {
  Governor governor;
  std::optional<double> cpu = ReadOwnCpuSeconds();
  int64_t then_ns = MonotonicNanos();
  while (cpu && feeds.Sleep(std::max<std::chrono::nanoseconds>(feeds.interval(),
                                                               std::chrono::seconds(1)))) {
    const double used = ReadOwnCpuSeconds().value_or(*cpu) - *cpu;
    const int64_t elapsed_ns = MonotonicNanos() - then_ns;
    feeds.SetSlowdown(governor.Update(used, static_cast<double>(elapsed_ns) / 1e9));
    *cpu += used;
    then_ns += elapsed_ns;
  }
}

}  // namespace gpukit::top
