// Work that no request asks for, repeated on a thread that runs only while there is some.

#ifndef GPUKIT_BROKER_WORKER_PERIODIC_TASK_H_
#define GPUKIT_BROKER_WORKER_PERIODIC_TASK_H_

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <utility>

#include "platform/linux/thread.h"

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
    std::unique_lock lock(mutex_);
    stopped_ = true;
    changed_.notify_all();
    changed_.wait(lock, [&] { return !running_; });
  }

  // The work is done at least once more, if the system has a thread to give.
  void Want() {
    const std::lock_guard lock(mutex_);
    wanted_ = true;
    if (!running_) running_ = StartThread([this] { Run(); });
  }

 private:
  void Run() {
    std::unique_lock lock(mutex_);
    while (wanted_ && !changed_.wait_for(lock, period_, [&] { return stopped_; })) {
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
  std::mutex mutex_;
  std::condition_variable changed_;
  bool wanted_ = false;
  bool running_ = false;
  bool stopped_ = false;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_PERIODIC_TASK_H_
