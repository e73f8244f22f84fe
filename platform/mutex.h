// std::mutex with the annotations that -Wthread-safety needs. Unlike absl::Mutex it keeps no
// process-wide state, so it is safe across fork and under a seccomp filter.

#ifndef GPUKIT_PLATFORM_MUTEX_H_
#define GPUKIT_PLATFORM_MUTEX_H_

#include <mutex>

#include "absl/base/thread_annotations.h"

#define GUARDED_BY(mutex) ABSL_GUARDED_BY(mutex)
#define REQUIRES(mutex) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex)

namespace gpukit {

class ABSL_LOCKABLE Mutex : public std::mutex {
 public:
  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() ABSL_NO_THREAD_SAFETY_ANALYSIS { mutex::lock(); }
  void unlock() ABSL_UNLOCK_FUNCTION() ABSL_NO_THREAD_SAFETY_ANALYSIS { mutex::unlock(); }
};

// A std::condition_variable can wait on it.
class ABSL_SCOPED_LOCKABLE MutexLock : public std::unique_lock<std::mutex> {
 public:
  explicit MutexLock(Mutex& held) ABSL_EXCLUSIVE_LOCK_FUNCTION(held) : unique_lock(held) {}
  ~MutexLock() ABSL_UNLOCK_FUNCTION() = default;

  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { unique_lock::lock(); }
  void unlock() ABSL_UNLOCK_FUNCTION() { unique_lock::unlock(); }
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_MUTEX_H_
