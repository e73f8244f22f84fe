#ifndef GPUKIT_BROKER_SERVER_KEEPER_H_
#define GPUKIT_BROKER_SERVER_KEEPER_H_

#include <poll.h>
#include <sys/types.h>

#include <chrono>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "broker/server/plan.h"
#include "broker/server/worker.h"
#include "hal/rm/abi.h"
#include "hal/rm/driver.h"
#include "platform/unix_socket/listener.h"
#include "platform/unix_socket/unix_socket.h"
#include "policy/tenant.h"

namespace gpukit::broker {

// The supervisor's side of one tenant: it keeps a worker running and hands it the guests that
// arrive, of whose bytes it reads none. Nothing here waits for a guest or a running worker.
class Keeper {
 public:
  // `driver` and `abi` outlive it.
  Keeper(rm::Driver& driver, const rm::Abi& abi, TenantPlan plan);

  // Kills the worker.
  ~Keeper();

  const std::string& name() const { return plan_.name; }
  const std::shared_ptr<UnixListener>& listener() const { return listener_; }
  Tenant Status() const;

  absl::Status StartWorker();

  // Guests stay connected, unless the GPUs change: that takes a new worker.
  void Update(TenantPlan plan, std::shared_ptr<UnixListener> listener);

  // Step has work to do once Interest is ready or the alarm is due.
  pollfd Interest() const;
  Deadline alarm() const { return alarm_; }
  void Step(int events);

  // Hears of each child process that has been reaped.
  void OnExit(pid_t pid, int wait_status);

 private:
  void KillWorker();
  void RestartLater();
  void HandOverGuest();

  rm::Driver& driver_;
  const rm::Abi& abi_;
  TenantPlan plan_;
  std::shared_ptr<UnixListener> listener_;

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
