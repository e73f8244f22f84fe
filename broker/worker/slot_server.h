// Answers the calls that a sandbox's threads put into shared memory.

#ifndef GPUKIT_BROKER_WORKER_SLOT_SERVER_H_
#define GPUKIT_BROKER_WORKER_SLOT_SERVER_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>

#include "broker/wire/frame.h"
#include "broker/wire/slots.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::broker {

// It has a thread for each slot that has been used, and one more. Thread-safe.
class SlotServer {
 public:
  // Gets the worker's own copy of an IOCTL's payload, and lends `spare` to the REPLY frame that it
  // returns. An empty one declines the call.
  using Handler = std::function<Bytes(Bytes& payload, Bytes spare)>;

  // `memory` starts with the Slots. While `closes` is readable, a file's last close has yet to
  // reach the worker, and calls are declined so that they cannot overtake it. Null if `memory` is
  // unfit.
  static std::shared_ptr<SlotServer> Start(const Descriptor& memory, Descriptor closes,
                                           Handler handler);

  SlotServer(Slots& slots, Descriptor closes, Handler handler);
  SlotServer(const SlotServer&) = delete;
  SlotServer& operator=(const SlotServer&) = delete;
  ~SlotServer();

  // Waits for the calls in flight. The handler is not called afterwards.
  void Stop();

  void NoteUnpinned(uint64_t cookie);

 private:
  void AddThread();
  void Serve(uint32_t index);
  void Answer(Slot& slot, Bytes& payload, Bytes& reply);

  Slots& slots_;
  const uint32_t generation_;
  const Descriptor closes_;
  const Handler handler_;
  std::atomic<bool> stopped_ = false;
  Mutex mutex_;
  std::condition_variable thread_ended_;
  uint32_t started_ GUARDED_BY(mutex_) = 0;
  uint32_t running_ GUARDED_BY(mutex_) = 0;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_SLOT_SERVER_H_
