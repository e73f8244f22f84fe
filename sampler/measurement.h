#ifndef GPUKIT_SAMPLER_MEASUREMENT_H_
#define GPUKIT_SAMPLER_MEASUREMENT_H_

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <thread>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "platform/mutex.h"
#include "policy/cost.h"
#include "policy/cost_meter.h"
#include "sampler/source.h"

namespace gpukit {

inline constexpr std::chrono::nanoseconds kMeasureInterval = std::chrono::milliseconds(100);

// Samples a live source on a thread of its own, from Start to Stop. Not thread-safe.
class Measurement {
 public:
  // Returns right after the first sample. `is_own` is called on any thread, one at a time.
  static absl::StatusOr<std::unique_ptr<Measurement>> Start(std::unique_ptr<SnapshotSource> source,
                                                            std::chrono::nanoseconds interval,
                                                            IsOwnProcess is_own);

  ~Measurement() { Join(); }

  // Takes the last sample now. Call it once.
  Cost Stop();

 private:
  Measurement(std::unique_ptr<SnapshotSource> source, IsOwnProcess is_own);

  void Sample();
  void Run(std::chrono::nanoseconds interval);
  void Join();

  std::unique_ptr<SnapshotSource> source_;
  CostMeter meter_;
  const int64_t unix_ms_at_zero_;  // Of the monotonic clock, which no adjustment of the time moves.
  int64_t last_ms_ = 0;
  Mutex mutex_;
  std::condition_variable wake_;
  bool stopping_ GUARDED_BY(mutex_) = false;
  std::thread thread_;
};

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_MEASUREMENT_H_
