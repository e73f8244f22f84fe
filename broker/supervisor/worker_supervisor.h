#ifndef GPUKIT_BROKER_SUPERVISOR_WORKER_SUPERVISOR_H_
#define GPUKIT_BROKER_SUPERVISOR_WORKER_SUPERVISOR_H_

#include <poll.h>
#include <sys/types.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "broker/config/guarantees.h"
#include "broker/config/plan.h"
#include "broker/worker/worker.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/driver.h"
#include "platform/unix_socket/listener.h"
#include "platform/unix_socket/unix_socket.h"
#include "platform/vsock/listener.h"
#include "policy/tenant.h"

namespace gpukit::broker {

// The ways in which a tenant's guests arrive. A listener may be null.
struct Listeners {
  std::shared_ptr<UnixListener> socket;
  std::shared_ptr<UnixListener> vm_socket;
  std::vector<uint32_t> cids;
};

// The supervisor's side of one tenant: it keeps a worker running and hands it the guests that
// arrive, of whose bytes it reads none. Nothing here waits for a guest or a running worker.
class WorkerSupervisor {
 public:
  // All but `plan` outlive it.
  WorkerSupervisor(rm::Driver& driver, const rm::Abi& abi, SpareTable& spare, TenantPlan plan);

  // Kills its workers.
  ~WorkerSupervisor();

  const std::string& name() const { return plan_.name; }
  const TenantPlan& plan() const { return plan_; }
  const Listeners& listeners() const { return listeners_; }
  Tenant Status() const;

  absl::Status StartWorker();

  // Guests stay connected, unless a GPU is taken away: that takes a new worker.
  void Update(TenantPlan plan, Listeners listeners);

  // Evicts the guests and lets in no more, until the next Update.
  void Remove();
  bool removed() const { return removed_; }

  // Whether it has been removed, and all its memory is free.
  bool IsOver() const { return removed_ && leaving_.empty(); }

  // One job, or with 0 all. False if it has no such job.
  bool Evict(uint32_t job);

  // A VM with one of the tenant's CIDs waits here for the worker, as others do at their socket.
  bool HasCid(uint32_t cid) const;
  bool CanQueue() const;
  void Queue(VsockConnection vm);

  // Step has work to do once one of Interests is ready or the alarm is due.
  std::array<pollfd, 2> Interests() const;
  Deadline alarm() const;
  void Step(std::array<int, 2> events);

  // Hears of each child process that has been reaped.
  void OnExit(pid_t pid, int wait_status);

 private:
  // A worker that has been retired. One that has not evicted its guests by the deadline is killed.
  struct Leaving {
    std::unique_ptr<Worker> worker;
    Deadline deadline;
  };

  void AddGpus(const std::vector<rm::GpuInfo>& gpus);
  void Retire(Retirement why);
  void KeepCounts(const Worker& worker);
  bool IsScheduling() const;
  void CheckHeartbeat();
  void KillWorker();
  void RestartLater();
  void Accept(const UnixListener& listener, Origin origin);
  void HandOver(Descriptor guest, Arrival arrival);
  void HandOverQueued();

  rm::Driver& driver_;
  const rm::Abi& abi_;
  SpareTable& spare_;
  TenantPlan plan_;
  Listeners listeners_;
  std::deque<VsockConnection> queued_;

  std::unique_ptr<Worker> worker_;
  std::vector<Leaving> leaving_;
  bool removed_ = false;
  bool dying_ = false;     // The worker gets no more guests.
  bool has_room_ = false;  // For an order.
  TenantUsage earlier_;    // The counters of the workers that have ended.
  uint64_t earlier_quota_refusals_ = 0;
  uint64_t restarts_ = 0;
  std::chrono::steady_clock::time_point started_;
  std::chrono::milliseconds delay_{0};
  Deadline alarm_;                                    // Nothing is done before it.
  std::chrono::steady_clock::time_point next_check_;  // Of the heartbeats.
  uint64_t heartbeats_ = 0;
  int missed_checks_ = 0;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SUPERVISOR_WORKER_SUPERVISOR_H_
