#ifndef GPUKIT_SAMPLER_SNAPSHOT_CACHE_H_
#define GPUKIT_SAMPLER_SNAPSHOT_CACHE_H_

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <optional>
#include <thread>

#include "absl/status/statusor.h"
#include "platform/mutex.h"
#include "policy/snapshot.h"
#include "sampler/source.h"

namespace gpukit {

// Shares one source among callers who ask at any time. It samples once at the start and then only
// when asked, so a GPU that nobody watches can sleep. A recording moves on by one snapshot for each
// sample, and stays at its last. Thread-safe.
class SnapshotCache {
 public:
  using Clock = std::chrono::steady_clock;

  struct Options {
    // With 0, each caller gets a sample that began after its call.
    std::chrono::nanoseconds max_age = std::chrono::seconds(1);
    // A rate is the mean since the sample before. Where there is none, or it is older than
    // `longest_rate`, two are taken `window` apart.
    std::chrono::nanoseconds longest_rate = std::chrono::seconds(90);
    std::chrono::nanoseconds window = kRateWindow;
    // How long a sample may take before Get stops waiting for it.
    std::optional<std::chrono::nanoseconds> patience;
  };

  struct Sample {
    std::shared_ptr<const Snapshot> snapshot;
    uint64_t number = 0;  // From 1.
    Clock::time_point began;
    Clock::time_point ended;
  };

  SnapshotCache(std::unique_ptr<SnapshotSource> source, Options options);
  // Waits for a sample under way.
  ~SnapshotCache();

  // Waits for the first sample, and returns its failure.
  absl::Status AwaitStart();

  // A sample no older than `max_age`, the source's error, or DeadlineExceeded. `afresh` is as
  // if that were 0.
  absl::StatusOr<Sample> Get(bool afresh = false);

  bool live() const { return live_; }

 private:
  void Work();
  void Refresh(MutexLock& lock) REQUIRES(mutex_);
  absl::StatusOr<Snapshot> Take(MutexLock& lock) REQUIRES(mutex_);

  const std::unique_ptr<SnapshotSource> source_;
  const Options options_;
  const bool live_;
  Mutex mutex_;
  std::condition_variable wake_worker_;
  std::condition_variable sampled_;
  Sample latest_ GUARDED_BY(mutex_);
  absl::Status status_ GUARDED_BY(mutex_);  // Of the latest.
  bool seen_ GUARDED_BY(mutex_) = false;    // Whether a caller has had the latest.
  bool wanted_ GUARDED_BY(mutex_) = true;
  bool stopping_ GUARDED_BY(mutex_) = false;
  std::optional<Clock::time_point> busy_since_ GUARDED_BY(mutex_);
  std::thread worker_;
};

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_SNAPSHOT_CACHE_H_
