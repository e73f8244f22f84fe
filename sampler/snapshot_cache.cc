#include "sampler/snapshot_cache.h"

#include <algorithm>
#include <utility>

#include "absl/status/status.h"

namespace gpukit {

SnapshotCache::SnapshotCache(std::unique_ptr<SnapshotSource> source, Options options)
    : source_(std::move(source)),
      options_(options),
      live_(source_->live()),
      worker_([this] { Work(); }) {}

SnapshotCache::~SnapshotCache() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  wake_worker_.notify_one();
  worker_.join();
}

absl::Status SnapshotCache::AwaitStart() {
  MutexLock lock(mutex_);
  sampled_.wait(lock, [&]() REQUIRES(mutex_) { return latest_.number > 0; });
  return status_;
}

absl::StatusOr<SnapshotCache::Sample> SnapshotCache::Get(bool afresh) {
  const Clock::time_point asked = Clock::now();
  MutexLock lock(mutex_);
  const auto will_do = [&](Clock::time_point began, Clock::time_point ended) {
    if (options_.max_age.count() == 0 || (afresh && live_)) return began >= asked;
    // A client that asks once every max_age must get a new sample each time, or its rates would
    // alternate between nothing and double. A slow sample still earns a rest.
    return asked - began <= options_.max_age / 10 * 9 || asked - ended <= options_.max_age / 2;
  };
  // No snapshot of a recording is skipped.
  while (latest_.number == 0 || ((live_ || seen_) && !will_do(latest_.began, latest_.ended))) {
    if (!options_.patience) {
      // A caller who waits in any case spares two switches of thread.
      busy_since_ || wanted_ ? sampled_.wait(lock) : Refresh(lock);
      continue;
    }
    if (!busy_since_ || (live_ && !will_do(*busy_since_, asked))) {
      wanted_ = true;
      wake_worker_.notify_one();
    }
    // Counted from the start of a sample under way, so that a hung one is waited for only once.
    const Clock::time_point deadline =
        std::min(asked, busy_since_.value_or(asked)) + *options_.patience;
    if (Clock::now() >= deadline) return absl::DeadlineExceededError("the sample is late");
    sampled_.wait_until(lock, deadline);
  }
  if (!std::exchange(seen_, true) && !live_) latest_.began = latest_.ended = Clock::now();
  if (!status_.ok()) return status_;
  return latest_;
}

absl::StatusOr<Snapshot> SnapshotCache::Take(MutexLock& lock) {
  const auto next = [&]() REQUIRES(mutex_) {
    mutex_.unlock();
    absl::StatusOr<Snapshot> snapshot = source_->Next();
    mutex_.lock();
    return snapshot;
  };
  absl::StatusOr<Snapshot> snapshot = next();
  if (!live_ || !snapshot.ok()) return snapshot;
  const bool needs_baseline = latest_.number == 0
                                  ? std::ranges::any_of(snapshot->gpus, HasSeededValues)
                                  : *busy_since_ - latest_.ended > options_.longest_rate;
  if (!needs_baseline ||
      wake_worker_.wait_for(lock, options_.window, [&]() REQUIRES(mutex_) { return stopping_; })) {
    return snapshot;
  }
  return next();
}

void SnapshotCache::Refresh(MutexLock& lock) {
  busy_since_ = Clock::now();
  absl::StatusOr<Snapshot> snapshot = Take(lock);
  const bool recording_ended = absl::IsOutOfRange(snapshot.status()) && latest_.number > 0;
  if (!recording_ended) status_ = snapshot.status();
  if (snapshot.ok()) latest_.snapshot = std::make_shared<const Snapshot>(*std::move(snapshot));
  ++latest_.number;
  latest_.began = *std::exchange(busy_since_, std::nullopt);
  latest_.ended = Clock::now();
  seen_ = false;
  sampled_.notify_all();
}

void SnapshotCache::Work() {
  MutexLock lock(mutex_);
  while (true) {
    wake_worker_.wait(lock, [&]() REQUIRES(mutex_) { return wanted_ || stopping_; });
    if (stopping_) return;
    wanted_ = false;
    Refresh(lock);
  }
}

}  // namespace gpukit
