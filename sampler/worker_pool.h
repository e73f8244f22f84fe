#ifndef GPUKIT_SAMPLER_WORKER_POOL_H_
#define GPUKIT_SAMPLER_WORKER_POOL_H_

#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "platform/mutex.h"

namespace gpukit {

// Runs tasks that may never return. One thread works through them in order, which is cheapest,
// until the owner finds that too slow and calls Widen. Where no thread can be had, the owner's runs
// them.
class WorkerPool {
 public:
  // Queues tasks. Thread-safe, and harmless once the pool is gone.
  using Poster = std::function<void(std::function<void()>)>;

  WorkerPool();
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  // Drops what is queued, and abandons the threads whose task does not end promptly.
  ~WorkerPool();

  Poster poster() const;

  // Makes sure that one thread takes up the queue.
  void Start();

  // Gives every queued task a thread of its own.
  void Widen();

  // Whether any pool has left a thread behind. If so, exit handlers may hang or crash, and the
  // process should end without them.
  static bool AnyAbandoned();

 private:
  struct Queue;

  bool AddThread();

  std::shared_ptr<Queue> queue_;
  std::vector<std::thread> threads_;
};

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_WORKER_POOL_H_
