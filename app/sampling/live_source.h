#ifndef GPUKIT_APP_SAMPLING_LIVE_SOURCE_H_
#define GPUKIT_APP_SAMPLING_LIVE_SOURCE_H_

#include <chrono>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "app/sampling/collector.h"
#include "app/sampling/source.h"
#include "platform/console.h"
#include "policy/merger.h"
#include "policy/snapshot.h"

namespace gpukit {

// With the second sample of a one-shot command, this keeps a hung driver's cost under a second.
inline constexpr auto kDefaultTimeout = std::chrono::milliseconds(700);

// Back ends through the policy. Next never fails, and returns within the timeout.
class LiveSource : public SnapshotSource {
 public:
  struct Options {
    std::chrono::nanoseconds timeout = kDefaultTimeout;
    bool demo = false;
    std::function<void(std::string_view)> log = Log;  // Hears of each distinct failure once.
  };

  LiveSource(const Backends& backends, Options options);

  absl::StatusOr<Snapshot> Next() override;
  bool live() const override { return true; }

 private:
  Options options_;
  std::string host_;
  Collector collector_;
  Merger merger_;
  std::set<std::string> logged_;
};

}  // namespace gpukit

#endif  // GPUKIT_APP_SAMPLING_LIVE_SOURCE_H_
