#include "sampler/gpu_filter.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "hal/pci.h"

namespace gpukit {

bool Names(std::string_view typed, const Gpu& gpu) {
  const std::string_view selector = absl::StripAsciiWhitespace(typed);
  const Identity& identity = gpu.identity;
  return selector == absl::StrCat(gpu.index) || absl::EqualsIgnoreCase(selector, identity.id) ||
         ParsePciAddress(selector) == identity.id ||
         (!identity.uuid.empty() && absl::EqualsIgnoreCase(selector, identity.uuid));
}

namespace {

absl::Status NoSuchGpu(std::string_view selector, const std::vector<Gpu>& gpus) {
  const std::string there = absl::StrJoin(gpus, ", ", [](std::string* out, const Gpu& gpu) {
    absl::StrAppend(out, gpu.index, " (", gpu.identity.id, ")");
  });
  return absl::InvalidArgumentError(
      absl::StrCat("--gpu: no GPU has the index, id or UUID '", selector, "'; ",
                   gpus.empty() ? "none was found" : "choose from " + there));
}

class FilteredSource : public SnapshotSource {
 public:
  FilteredSource(std::unique_ptr<SnapshotSource> source, std::vector<std::string> selectors)
      : source_(std::move(source)), selectors_(std::move(selectors)) {}

  absl::StatusOr<Snapshot> Next() override {
    absl::StatusOr<Snapshot> snapshot = source_->Next();
    if (!snapshot.ok()) return snapshot;
    const absl::Status status = KeepGpus(selectors_, *snapshot);
    if (!std::exchange(first_, false) || status.ok()) return snapshot;
    const auto failed =
        std::ranges::find(snapshot->backends, BackendStatus::State::kFailed, &BackendStatus::state);
    if (failed == snapshot->backends.end()) return status;
    return absl::UnavailableError(absl::StrCat(status.message(), "; but ", failed->message));
  }

  bool live() const override { return source_->live(); }

 private:
  std::unique_ptr<SnapshotSource> source_;
  std::vector<std::string> selectors_;
  bool first_ = true;
};

}  // namespace

absl::Status KeepGpus(std::span<const std::string> selectors, Snapshot& snapshot) {
  absl::Status status;
  if (selectors.empty()) return status;
  for (const std::string& selector : selectors) {
    if (std::ranges::none_of(snapshot.gpus, [&](const Gpu& gpu) { return Names(selector, gpu); })) {
      status.Update(NoSuchGpu(selector, snapshot.gpus));
    }
  }
  std::erase_if(snapshot.gpus, [&](const Gpu& gpu) {
    return std::ranges::none_of(selectors, [&](const auto& typed) { return Names(typed, gpu); });
  });
  return status;
}

std::unique_ptr<SnapshotSource> FilterGpus(std::unique_ptr<SnapshotSource> source,
                                           std::vector<std::string> selectors) {
  return std::make_unique<FilteredSource>(std::move(source), std::move(selectors));
}

}  // namespace gpukit
