// Sends one guest the frames that it has not asked for, on a thread that starts when it is first
// needed.

#ifndef GPUKIT_BROKER_WORKER_EVENT_PUSHER_H_
#define GPUKIT_BROKER_WORKER_EVENT_PUSHER_H_

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "broker/wire/frame.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::broker {

// Thread-safe. Only Stop waits.
class EventPusher {
 public:
  explicit EventPusher(std::function<void(const Bytes&)> send) : send_(std::move(send)) {}
  ~EventPusher() { Stop(); }

  // False if the system has no thread or descriptor to give. Call it before the others.
  bool Start();

  // Nothing is sent after it.
  void Stop();

  void Push(Bytes frame);

  // Pushes an EVENT whenever `events` fires.
  bool Watch(int file, Descriptor events);
  void Forget(int file);

 private:
  void Run();
  void Wake() const REQUIRES(mutex_);

  const std::function<void(const Bytes&)> send_;

  Mutex mutex_;
  std::condition_variable ended_;
  bool running_ GUARDED_BY(mutex_) = false;
  bool stopped_ GUARDED_BY(mutex_) = false;
  Descriptor set_{-1};  // Constant while the thread runs.
  Descriptor wake_ GUARDED_BY(mutex_){-1};
  std::vector<Bytes> frames_ GUARDED_BY(mutex_);
  std::map<int, Descriptor> watched_ GUARDED_BY(mutex_);
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_EVENT_PUSHER_H_
