// The process that serves one tenant. Both ways to start one fork, so the caller has one thread,
// and the worker dies with that thread. It gets a copy of `driver`, which must have no file open.

#ifndef GPUKIT_BROKER_SERVER_WORKER_H_
#define GPUKIT_BROKER_SERVER_WORKER_H_

#include <sys/types.h>

#include <memory>

#include "absl/status/statusor.h"
#include "broker/server/board.h"
#include "broker/server/plan.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/driver.h"
#include "platform/file.h"

namespace gpukit::broker {

// The supervisor's handle on a worker. No call waits for the worker, once it has started.
class Worker {
 public:
  // Returns once the process is confined.
  static absl::StatusOr<std::unique_ptr<Worker>> Start(rm::Driver& driver, const rm::Abi& abi,
                                                       const TenantPlan& plan);

  // The process ends once its last guest has gone. Its parent still has to reap it.
  ~Worker();

  pid_t pid() const { return pid_; }
  const Board& board() const { return *board_; }

  // Polls writable when there is room for an order. Only a few can be on their way.
  int orders() const { return orders_.get(); }

  // Puts `allowance` in force, then serves `guest` unless that is -1. False if it was not sent.
  bool Order(const Allowance& allowance, int guest, Origin origin = Origin::kVm);

 private:
  Worker(pid_t pid, Descriptor orders, Board* board);

  pid_t pid_;
  Descriptor orders_;
  Board* board_;
};

// Lets this process open as many files as it may: the configuration bounds what it does open.
void RaiseFileLimit();

// Starts a worker for one guest, and returns the guest's socket. It ends when that is closed.
absl::StatusOr<Descriptor> StartPrivateWorker(rm::Driver& driver, const rm::Abi& abi,
                                              const TenantPlan& plan);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SERVER_WORKER_H_
