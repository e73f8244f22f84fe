#ifndef GPUKIT_BROKER_WORKER_SERVICE_H_
#define GPUKIT_BROKER_WORKER_SERVICE_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "broker/config/plan.h"
#include "broker/engine/engine.h"
#include "broker/wire/messages.h"
#include "broker/worker/jobs.h"
#include "broker/worker/periodic_task.h"
#include "broker/worker/refusal_log.h"
#include "broker/worker/shared_counters.h"
#include "broker/worker/window.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/driver.h"
#include "platform/mutex.h"

namespace gpukit::broker {

// What the guests of one tenant share: its engine, limits, log and counters. Thread-safe.
class Service {
 public:
  // All but `plan` outlive it. `spare` may be null.
  Service(rm::Driver& driver, const rm::Abi& abi, const TenantPlan& plan, SharedCounters& shared,
          SpareMemory* spare = nullptr);

  TenantSettings settings() const;
  void SetSettings(const TenantSettings& settings);

  // Counts a guest in, unless there are too many, and out.
  bool Admit(const Arrival& arrival);
  void Release(uint32_t job);
  void WaitUntilNoGuests();

  // Until no process is left that maps the memory of a guest that has gone.
  void WaitUntilAllIsFree();

  // For later guests, at that `place` in the grant.
  void AddGpu(const rm::GpuInfo& gpu, size_t place);

  void SetEvictor(uint32_t job, Jobs::Evictor evict);
  void NameProcess(uint32_t job, const gpukit_process& process);

  // Ends one job, or with 0 all, and tells them why.
  void Evict(uint32_t job, std::string_view why);

  // Fails for a wish that the grant does not cover.
  absl::StatusOr<std::unique_ptr<Session>> Greet(const HelloMessage& hello, Reach reach,
                                                 uint32_t job, WelcomeMessage& welcome);

  // Runs `call`, which returns an int, as soon as the limit on calls in flight lets it.
  int Run(const auto& call) {
    BeginCall();
    const int result = call();
    EndCall();
    return result;
  }

  // The threads that guests may have beyond their own, as many in all as there may be calls.
  bool BorrowThread();
  void ReturnThread();

  // Logs and counts what does not reach the engine.
  void Refuse(std::string_view what, std::string_view why);

  void CountCopied(size_t bytes) { copied_bytes_.fetch_add(bytes, std::memory_order_relaxed); }

  // A guest has been handed pages, or has shared a file. Both need looking after.
  void StartPeriodicTasks();

  Windows& windows() { return windows_; }
  rm::Driver& driver() const { return driver_; }

  void FlushLog() { log_.Flush(); }

 private:
  std::optional<PeriodicTask::Delay> Reschedule();
  void BeginCall();
  void EndCall();
  void PostLocked() REQUIRES(mutex_);

  const std::string name_;
  rm::Driver& driver_;
  const Rules rules_;
  SharedCounters& shared_;
  RefusalLog log_;
  const std::unique_ptr<Engine> engine_;
  Windows windows_;
  std::atomic<uint64_t> copied_bytes_ = 0;

  mutable Mutex mutex_;
  std::condition_variable call_ended_;
  std::condition_variable guest_left_;
  TenantSettings settings_ GUARDED_BY(mutex_);
  std::vector<rm::GpuInfo> gpus_ GUARDED_BY(mutex_);         // In the order of the grant,
  std::vector<rm::GpuInfo> shared_gpus_ GUARDED_BY(mutex_);  // and in that of their coming.
  Jobs jobs_ GUARDED_BY(mutex_);
  uint32_t guests_ GUARDED_BY(mutex_) = 0;
  uint32_t calls_ GUARDED_BY(mutex_) = 0;
  uint32_t borrowed_threads_ GUARDED_BY(mutex_) = 0;
  uint64_t own_refusals_ GUARDED_BY(mutex_) = 0;

  PeriodicTask sweeping_;
  PeriodicTask copying_;
  PeriodicTask scheduling_;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_SERVICE_H_
