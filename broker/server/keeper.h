#ifndef GPUKIT_BROKER_SERVER_KEEPER_H_
#define GPUKIT_BROKER_SERVER_KEEPER_H_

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
#include "broker/server/plan.h"
#include "broker/server/worker.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/driver.h"
#include "platform/unix_socket/listener.h"
#include "platform/unix_socket/unix_socket.h"
#include "platform/vsock/listener.h"
#include "policy/tenant.h"

namespace gpukit::broker {

// The ways in which a tenant's guests arrive. A listener may be null.
struct Entrances {
  std::shared_ptr<UnixListener> socket;
  std::shared_ptr<UnixListener> vm_socket;
  std::vector<uint32_t> cids;
};

// The supervisor's side of one tenant: it keeps a worker running and hands it the guests that
// arrive, of whose bytes it reads none. Nothing here waits for a guest or a running worker.
class Keeper {
 public:
  // `driver` and `abi` outlive it.
  Keeper(rm::Driver& driver, const rm::Abi& abi, TenantPlan plan);

  // Kills the worker.
  ~Keeper();

  const std::string& name() const { return plan_.name; }
  const Entrances& entrances() const { return entrances_; }
  Tenant Status() const;

  absl::Status StartWorker();

  // Guests stay connected, unless the GPUs change: that takes a new worker.
  void Update(TenantPlan plan, Entrances entrances);

  // A VM with one of the tenant's CIDs waits here for the worker, as others do at their socket.
  bool HasCid(uint32_t cid) const;
  bool CanQueue() const;
  void Queue(VsockConnection vm);

  // Step has work to do once one of Interests is ready or the alarm is due.
  std::array<pollfd, 2> Interests() const;
  Deadline alarm() const { return alarm_; }
  void Step(std::array<int, 2> events);

  // Hears of each child process that has been reaped.
  void OnExit(pid_t pid, int wait_status);

 private:
  void KillWorker();
  void RestartLater();
  void Accept(const UnixListener& listener, Origin origin);
  void HandOver(const Descriptor& guest, Origin origin);
  void HandOverQueued();

  rm::Driver& driver_;
  const rm::Abi& abi_;
  TenantPlan plan_;
  Entrances entrances_;
  std::deque<VsockConnection> queued_;

  std::unique_ptr<Worker> worker_;
  bool dying_ = false;      // It gets no more guests.
  bool replacing_ = false;  // Its end is no crash.
  bool has_room_ = false;   // For an order.
  bool order_due_ = false;  // It has not been sent the allowance.
  TenantUsage earlier_;     // The counters of the workers before it.
  std::chrono::steady_clock::time_point started_;
  std::chrono::milliseconds delay_{0};
  Deadline alarm_;  // Nothing is done before it.
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SERVER_KEEPER_H_
