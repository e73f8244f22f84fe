// Work that no request asks for, repeated on a thread that runs only while there is some.

#ifndef GPUKIT_BROKER_WORKER_PERIODIC_TASK_H_
#define GPUKIT_BROKER_WORKER_PERIODIC_TASK_H_

#include <chrono>
#include <condition_variable>
#include <functional>
#include <utility>

#include "platform/linux/thread.h"
#include "platform/mutex.h"

namespace gpukit::broker {

// Thread-safe.
class PeriodicTask {
 public:
  // `work` returns whether it is to be done again.
  PeriodicTask(std::chrono::milliseconds period, std::function<bool()> work)
      : period_(period), work_(std::move(work)) {}
  PeriodicTask(const PeriodicTask&) = delete;
  PeriodicTask& operator=(const PeriodicTask&) = delete;

  ~PeriodicTask() {
    MutexLock lock(mutex_);
    stopped_ = true;
    changed_.notify_all();
    changed_.wait(lock, [&]() REQUIRES(mutex_) { return !running_; });
  }

  // The work is done at least once more, if the system has a thread to give.
  void Want() {
    const MutexLock lock(mutex_);
    wanted_ = true;
    if (!running_) running_ = StartThread([this] { Run(); });
  }

 private:
  void Run() {
    MutexLock lock(mutex_);
    while (wanted_ &&
           !changed_.wait_for(lock, period_, [&]() REQUIRES(mutex_) { return stopped_; })) {
      wanted_ = false;
      lock.unlock();
      const bool again = work_();
      lock.lock();
      wanted_ |= again;
    }
    running_ = false;
    changed_.notify_all();
  }

  const std::chrono::milliseconds period_;
  const std::function<bool()> work_;
  Mutex mutex_;
  std::condition_variable changed_;
  bool wanted_ GUARDED_BY(mutex_) = false;
  bool running_ GUARDED_BY(mutex_) = false;
  bool stopped_ GUARDED_BY(mutex_) = false;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_PERIODIC_TASK_H_
