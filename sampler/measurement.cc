#include "sampler/measurement.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "platform/clock.h"
#include "platform/thread.h"

namespace gpukit {
namespace {

int64_t MonotonicMillis() { return MonotonicNanos() / 1'000'000; }

}  // namespace

Measurement::Measurement(std::unique_ptr<SnapshotSource> source, IsOwnProcess is_own)
    : source_(std::move(source)),
      meter_({.continuous = true, .is_own = std::move(is_own)}),
      unix_ms_at_zero_(UnixMillis() - MonotonicMillis()) {}

absl::StatusOr<std::unique_ptr<Measurement>> Measurement::Start(
    std::unique_ptr<SnapshotSource> source, std::chrono::nanoseconds interval,
    IsOwnProcess is_own) {
  if (interval < std::chrono::milliseconds(1)) {
    return absl::InvalidArgumentError("the interval must be at least 1ms");
  }
  // Starting a driver takes long, and one GPU's energy would count while the next is started.
  if (absl::Status status = source->Next().status(); !status.ok()) return status;
  std::unique_ptr<Measurement> measurement(new Measurement(std::move(source), std::move(is_own)));
  measurement->Sample();
  std::optional<std::thread> thread =
      TryThread([self = measurement.get(), interval] { self->Run(interval); });
  if (!thread) return absl::ResourceExhaustedError("cannot start a thread");
  measurement->thread_ = *std::move(thread);
  return measurement;
}

void Measurement::Sample() {
  absl::StatusOr<Snapshot> snapshot = source_->Next();
  if (!snapshot.ok()) return;
  // The meter passes over a second snapshot of one millisecond, and this one may be the last.
  last_ms_ = std::max(unix_ms_at_zero_ + MonotonicMillis(), last_ms_ + 1);
  snapshot->unix_ms = last_ms_;
  meter_.Add(*snapshot);
}

void Measurement::Run(std::chrono::nanoseconds interval) {
  MutexLock lock(mutex_);
  while (true) {
    const auto beat = std::chrono::steady_clock::now() + interval;
    while (!stopping_ && wake_.wait_until(lock, beat) != std::cv_status::timeout) continue;
    if (stopping_) return;
    lock.unlock();
    Sample();
    lock.lock();
  }
}

void Measurement::Join() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

Cost Measurement::Stop() {
  Join();
  Sample();
  return meter_.Finish();
}

}  // namespace gpukit
