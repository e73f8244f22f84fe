// Work that no request asks for, repeated on a thread that runs only while there is some.

#ifndef GPUKIT_BROKER_WORKER_PERIODIC_TASK_H_
#define GPUKIT_BROKER_WORKER_PERIODIC_TASK_H_

#include <chrono>
#include <condition_variable>
#include <functional>
#include <optional>
#include <utility>

#include "platform/linux/thread.h"
#include "platform/mutex.h"

namespace gpukit::broker {

// Thread-safe.
class PeriodicTask {
 public:
  using Delay = std::chrono::microseconds;

  // `work` returns how soon it is to be done again, if at all.
  explicit PeriodicTask(std::function<std::optional<Delay>()> work) : work_(std::move(work)) {}
  PeriodicTask(const PeriodicTask&) = delete;
  PeriodicTask& operator=(const PeriodicTask&) = delete;

  ~PeriodicTask() {
    MutexLock lock(mutex_);
    stopped_ = true;
    changed_.notify_all();
    changed_.wait(lock, [&]() REQUIRES(mutex_) { return !running_; });
  }

  // The work is done once more, after `delay` at the latest. False if the system has no thread.
  bool Want(Delay delay) {
    const MutexLock lock(mutex_);
    WantLocked(delay);
    if (!running_) running_ = StartThread([this] { Run(); });
    return running_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void WantLocked(Delay delay) REQUIRES(mutex_) {
    const Clock::time_point due = Clock::now() + delay;
    if (due_ && *due_ <= due) return;
    due_ = due;
    changed_.notify_all();
  }

  void Run() {
    MutexLock lock(mutex_);
    while (due_ && !stopped_) {
      if (const Clock::time_point due = *due_; Clock::now() < due) {
        changed_.wait_until(lock, due);
        continue;
      }
      due_.reset();
      lock.unlock();
      const std::optional<Delay> again = work_();
      lock.lock();
      if (again) WantLocked(*again);
    }
    running_ = false;
    changed_.notify_all();
  }

  const std::function<std::optional<Delay>()> work_;
  Mutex mutex_;
  std::condition_variable changed_;
  std::optional<Clock::time_point> due_ GUARDED_BY(mutex_);
  bool running_ GUARDED_BY(mutex_) = false;
  bool stopped_ GUARDED_BY(mutex_) = false;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_PERIODIC_TASK_H_
