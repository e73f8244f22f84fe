#include "hal/nvml/session.h"

#include "hal/vendor_library/readings.h"
#include "platform/thread.h"

namespace gpukit::nvml {
namespace {

// Longer than a scrape's usual interval, since a start can take seconds, and loses events.
constexpr std::chrono::milliseconds kIdleTime = std::chrono::seconds(90);
constexpr std::chrono::milliseconds kIdleTimeIfSick{400};

}  // namespace

Session::Session(const DynamicLibrary& library, std::shared_ptr<Activity> activity,
                 NvmlOptions own_options, Wishes own_wishes)
    : api{library, std::move(activity)},
      options(std::move(own_options)),
      wishes(std::move(own_wishes)),
      start_retry_(options.retry_period),
      restart_retry_(options.retry_period) {}

// An upgrade of the driver has replaced the library's file too.
Session::~Session() {
  if (starts_ > 0 && failure_ == NVML_ERROR_LIB_RM_VERSION_MISMATCH) api.library.Close();
}

Session::Use::Use(Session& session) : session_(session) {
  const MutexLock lock(session.mutex_);
  if (!session.running_ && session.start_retry_.Due()) session.StartLocked();
  ++session.users_;
  result = session.failure_;
  start = session.starts_;
  driver_version = session.driver_version_;
}

Session::Use::~Use() {
  const MutexLock lock(session_.mutex_);
  session_.last_used_ = Clock::now();
  if (--session_.users_ > 0 || !session_.stale_ || !session_.restart_retry_.Due()) return;
  session_.restart_retry_.Postpone();
  session_.ShutDownLocked();
}

void Session::StartLocked() {
  const Activity::Starting starting(*api.activity);
  failure_ = api.nvmlInit_v2();
  if (failure_ != NVML_SUCCESS) return start_retry_.Postpone();
  running_ = true;
  ++starts_;
  char version[NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE] = {};
  const bool known = api.nvmlSystemGetDriverVersion(version, sizeof(version)) == NVML_SUCCESS;
  driver_version_ = known ? BufferText(version) : "";
  if (watched_ || !wishes.lasting || !api.nvmlShutdown.exists()) return;
  std::optional<std::thread> thread =
      TryThread([self = shared_from_this()] { self->ShutDownWhenIdle(); });
  if (thread) thread->detach();
  watched_ = thread.has_value();
}

void Session::ShutDownLocked() {
  if (!running_ || !api.nvmlShutdown.exists()) return;
  for (const auto& [resource, free] : std::exchange(resources_, {})) free();
  api.nvmlShutdown();
  running_ = sick_ = stale_ = false;
}

void Session::ShutDownWhenIdle() {
  MutexLock lock(mutex_);
  while (running_) {
    const auto idle_time = sick_ ? kIdleTimeIfSick : kIdleTime;
    const Clock::time_point due = (users_ > 0 ? Clock::now() : last_used_) + idle_time;
    if (Clock::now() >= due) {
      ShutDownLocked();
    } else {
      sick_gpu_noted_.wait_until(lock, due);
    }
  }
  watched_ = false;
}

void Session::FreeAtShutdown(const void* resource, std::function<void()> free) {
  const MutexLock lock(mutex_);
  resources_[resource] = std::move(free);
}

void Session::Forget(const void* resource) {
  const MutexLock lock(mutex_);
  resources_.erase(resource);
}

void Session::NoteSickGpu() {
  const MutexLock lock(mutex_);
  if (!std::exchange(sick_, true)) sick_gpu_noted_.notify_one();
}

void Session::NoteStale() {
  NoteSickGpu();
  const MutexLock lock(mutex_);
  stale_ = true;
}

}  // namespace gpukit::nvml
