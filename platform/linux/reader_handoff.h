#ifndef GPUKIT_PLATFORM_LINUX_READER_HANDOFF_H_
#define GPUKIT_PLATFORM_LINUX_READER_HANDOFF_H_

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <utility>

#include "platform/mutex.h"

namespace gpukit {

// Which of several threads reads a stream of requests. The one that has read a request answers it
// and reads on, so a quick request wakes no other thread. Meanwhile one stands by, and takes the
// turn if an answer lasts. With no thread left, nothing is read.
class ReaderHandoff {
 public:
  struct Threads {
    std::function<bool()> start;  // Adds one that calls Take, or returns false.
    // Asked for each thread past the second, and told of its end.
    std::function<bool()> borrow;
    std::function<void()> give_back;
  };

  // There is one thread at first.
  explicit ReaderHandoff(Threads threads) : source_(std::move(threads)) {}

  // Waits until this thread is the reader. False if this thread is to end.
  bool Take();

  // A request has been read.
  void Leave();

  // Call once the request is answered. False if another thread now reads: then call Take.
  bool Resume();

  // No more requests will come. Then call Take.
  void End();

 private:
  bool StandBy() REQUIRES(mutex_);
  void AddThreadLocked() REQUIRES(mutex_);

  const Threads source_;
  Mutex mutex_;
  std::condition_variable wanted_;
  uint64_t requests_ GUARDED_BY(mutex_) = 0;
  int threads_ GUARDED_BY(mutex_) = 1;
  int idle_threads_ GUARDED_BY(mutex_) = 1;
  bool reading_ GUARDED_BY(mutex_) = false;
  bool summoned_ GUARDED_BY(mutex_) = false;  // An idle thread is on its way to stand by.
  bool standing_by_ GUARDED_BY(mutex_) = false;
  bool ended_ GUARDED_BY(mutex_) = false;
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_LINUX_READER_HANDOFF_H_
