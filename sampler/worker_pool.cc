#include "sampler/worker_pool.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <utility>

#include "platform/thread.h"

namespace gpukit {
namespace {

std::atomic<bool> any_abandoned = false;

}  // namespace

struct WorkerPool::Queue {
  Mutex mutex;
  std::condition_variable work;
  std::condition_variable quiet;
  std::deque<std::function<void()>> tasks GUARDED_BY(mutex);
  size_t busy GUARDED_BY(mutex) = 0;
  bool closed GUARDED_BY(mutex) = false;

  void Serve() {
    MutexLock lock(mutex);
    while (true) {
      work.wait(lock, [&]() REQUIRES(mutex) { return closed || !tasks.empty(); });
      if (closed) return;
      RunNext();
    }
  }

  void RunAll() REQUIRES(mutex) {
    while (!tasks.empty()) RunNext();
  }

  void RunNext() REQUIRES(mutex) {
    std::function<void()> task = std::move(tasks.front());
    tasks.pop_front();
    ++busy;
    mutex.unlock();
    task();
    task = nullptr;
    mutex.lock();
    if (--busy == 0 && closed) quiet.notify_all();
  }
};

WorkerPool::WorkerPool() : queue_(std::make_shared<Queue>()) {}

WorkerPool::~WorkerPool() {
  MutexLock lock(queue_->mutex);
  queue_->closed = true;
  const std::deque<std::function<void()>> dropped = std::move(queue_->tasks);
  queue_->work.notify_all();
  const bool quiet =
      queue_->quiet.wait_for(lock, std::chrono::milliseconds(50),
                             [&]() REQUIRES(queue_->mutex) { return queue_->busy == 0; });
  lock.unlock();
  if (!quiet) any_abandoned = true;
  for (std::thread& thread : threads_) quiet ? thread.join() : thread.detach();
}

WorkerPool::Poster WorkerPool::poster() const {
  return [queue = queue_](std::function<void()> task) {
    const MutexLock lock(queue->mutex);
    if (!queue->closed) queue->tasks.push_back(std::move(task));
  };
}

void WorkerPool::Start() {
  MutexLock lock(queue_->mutex);
  if (queue_->busy == threads_.size()) AddThread();
  if (threads_.empty()) return queue_->RunAll();
  lock.unlock();  // Or the thread would wake only to wait for it.
  queue_->work.notify_one();
}

void WorkerPool::Widen() {
  MutexLock lock(queue_->mutex);
  while (threads_.size() < queue_->busy + queue_->tasks.size() && AddThread()) {
  }
  if (threads_.empty()) return queue_->RunAll();
  if (!queue_->tasks.empty()) queue_->work.notify_all();
}

bool WorkerPool::AnyAbandoned() { return any_abandoned; }

bool WorkerPool::AddThread() {
  std::optional<std::thread> thread = TryThread([queue = queue_] { queue->Serve(); });
  if (!thread) return false;
  threads_.push_back(*std::move(thread));
  return true;
}

}  // namespace gpukit
