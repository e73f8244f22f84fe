#include "app/top/events.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "policy/cost_meter.h"
#include "policy/snapshot.h"
#include "sampler/gpu_filter.h"

namespace gpukit::top {

absl::StatusOr<std::vector<Event>> FindEvents(recording::Reader& reader,
                                              std::span<const std::string> gpus, FeedState& feeds) {
  constexpr uint64_t kSnapshotsPerLook = 4096;
  CostMeter meter({.wanted = [&](const Gpu& gpu) {
    return gpus.empty() ||
           std::ranges::any_of(gpus, [&](const std::string& typed) { return Names(typed, gpu); });
  }});
  for (uint64_t offset = 0, count = 1;; ++count) {
    const absl::StatusOr<const Snapshot*> snapshot = reader.Advance(offset);
    if (absl::IsOutOfRange(snapshot.status())) break;
    if (!snapshot.ok()) return snapshot.status();
    meter.Add(**snapshot);
    if (count % kSnapshotsPerLook != 0) continue;
    if (feeds.Interrupted()) return absl::CancelledError();
    const uint64_t size = std::max(reader.Size().value_or(0), offset) - reader.Start();
    feeds.Notify(absl::StrCat("Looking for events: ", 100 * (offset - reader.Start()) / size, "%"));
  }
  Cost cost = meter.Finish();
  if (cost.events_left_out > 0) {
    feeds.Log("the recording has more events than are kept; narrow it with --from and --to");
  }
  std::ranges::stable_sort(cost.events, {}, &Event::unix_ms);
  return std::move(cost.events);
}

}  // namespace gpukit::top
