// The thread that plays the GPUs. Nothing signals a store to a doorbell, so it polls: the longer
// the channels have been idle, the more seldom, and not at all while there is none.

#ifndef GPUKIT_HAL_RM_SIM_EXECUTOR_H_
#define GPUKIT_HAL_RM_SIM_EXECUTOR_H_

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <optional>

#include "hal/rm/sim/machine.h"
#include "platform/mutex.h"

namespace gpukit::rm::simulated {

class Executor {
 public:
  explicit Executor(Machine& machine) : machine_(machine) {}
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  // The machine's lock. The thread touches memory only while it has it, and gives way to callers.
  class ABSL_SCOPED_LOCKABLE Lock : public MutexLock {
   public:
    explicit Lock(Executor& executor) ABSL_EXCLUSIVE_LOCK_FUNCTION(executor.mutex)
        : MutexLock((++executor.callers_, executor.mutex)) {
      --executor.callers_;
    }
    ~Lock() ABSL_UNLOCK_FUNCTION() = default;
  };

  // After a call: work may follow soon. The first channel starts the thread.
  void Expect() REQUIRES(mutex);

  Mutex mutex;

 private:
  void Loop();

  Machine& machine_;
  std::atomic<int> callers_ = 0;
  std::condition_variable wake_;
  std::chrono::steady_clock::time_point last_work_ GUARDED_BY(mutex);
  std::optional<pthread_t> thread_ GUARDED_BY(mutex);
  bool stopping_ GUARDED_BY(mutex) = false;
};

}  // namespace gpukit::rm::simulated

#endif  // GPUKIT_HAL_RM_SIM_EXECUTOR_H_
