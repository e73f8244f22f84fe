#ifndef GPUKIT_SAMPLER_LIVE_SOURCE_H_
#define GPUKIT_SAMPLER_LIVE_SOURCE_H_

#include <chrono>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/wishes.h"
#include "platform/console.h"
#include "policy/merger.h"
#include "policy/snapshot.h"
#include "sampler/collector.h"
#include "sampler/source.h"

namespace gpukit {

// With the second sample of a one-shot command, this keeps a hung driver's cost under a second.
inline constexpr auto kDefaultTimeout = std::chrono::milliseconds(700);

// Back ends through the policy. Next never fails. The first waits for a driver that is making
// progress, as all do for a single snapshot; the others return within the timeout.
class LiveSource : public SnapshotSource {
 public:
  struct Options {
    std::chrono::nanoseconds timeout = kDefaultTimeout;
    bool demo = false;
    std::function<void(std::string_view)> log = Log;  // Hears of each distinct failure once.
    Wishes wishes;
    std::vector<std::string> gpus;  // As for KeepGpus. Others may be listed without values.
  };

  LiveSource(const Backends& backends, Options options);

  absl::StatusOr<Snapshot> Next() override;
  bool live() const override { return true; }

 private:
  void ChooseGpus();

  Options options_;
  bool first_ = true;
  std::string host_;
  Collector collector_;
  Merger merger_;
  std::set<std::string> logged_;
};

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_LIVE_SOURCE_H_
