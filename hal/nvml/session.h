#ifndef GPUKIT_HAL_NVML_SESSION_H_
#define GPUKIT_HAL_NVML_SESSION_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "hal/nvml/api.h"
#include "hal/nvml/nvml_backend.h"
#include "hal/vendor_library/retry.h"
#include "hal/wishes.h"
#include "platform/mutex.h"

namespace gpukit::nvml {

// Starts NVML when it is needed, and shuts it down when it is not: while it runs, no GPU can be
// reset, and the driver cannot be unloaded. Thread-safe.
class Session : public std::enable_shared_from_this<Session> {
 public:
  // Keeps NVML running, if `result` is a success.
  class Use {
   public:
    explicit Use(Session& session);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

    nvmlReturn_t result = NVML_SUCCESS;
    uint64_t start = 0;  // Counts the starts. Nothing from an earlier one is of any use.
    std::string driver_version;

   private:
    Session& session_;
  };

  Session(const DynamicLibrary& library, std::shared_ptr<Activity> activity,
          NvmlOptions own_options, Wishes own_wishes);
  ~Session();

  bool running() const { return running_; }

  // The rest need a Use.

  // `free` runs before the next shutdown, unless `resource` is forgotten first.
  void FreeAtShutdown(const void* resource, std::function<void()> free);
  void Forget(const void* resource);

  // A GPU waits for a reset, so NVML is let go between samples.
  void NoteSickGpu();

  // NVML has lost its driver, and is to be started anew.
  void NoteStale();

  const Api api;
  const NvmlOptions options;
  const Wishes wishes;

 private:
  using Clock = std::chrono::steady_clock;

  void StartLocked() REQUIRES(mutex_);
  void ShutDownLocked() REQUIRES(mutex_);
  void ShutDownWhenIdle();

  Mutex mutex_;
  std::condition_variable sick_gpu_noted_;
  std::atomic<bool> running_ = false;
  bool sick_ GUARDED_BY(mutex_) = false;
  bool stale_ GUARDED_BY(mutex_) = false;
  bool watched_ GUARDED_BY(mutex_) = false;
  int users_ GUARDED_BY(mutex_) = 0;
  uint64_t starts_ GUARDED_BY(mutex_) = 0;
  nvmlReturn_t failure_ GUARDED_BY(mutex_) = NVML_SUCCESS;
  std::string driver_version_ GUARDED_BY(mutex_);
  Retry start_retry_ GUARDED_BY(mutex_);
  Retry restart_retry_ GUARDED_BY(mutex_);
  Clock::time_point last_used_ GUARDED_BY(mutex_);
  std::map<const void*, std::function<void()>> resources_ GUARDED_BY(mutex_);
};

}  // namespace gpukit::nvml

#endif  // GPUKIT_HAL_NVML_SESSION_H_
