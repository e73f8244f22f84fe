// The process that serves one tenant. Both ways to start one fork, so the caller has one thread,
// and the worker dies with that thread. It gets a copy of `driver`, which must have no file open.

#ifndef GPUKIT_BROKER_WORKER_WORKER_H_
#define GPUKIT_BROKER_WORKER_WORKER_H_

#include <sys/types.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "broker/config/plan.h"
#include "broker/engine/engine.h"
#include "broker/wire/protocol.h"
#include "broker/worker/shared_counters.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/driver.h"
#include "platform/file.h"

namespace gpukit::broker {

// The supervisor's handle on a worker. No call waits for the worker, once it has started: orders
// that it has no room for are kept until Flush.
class Worker {
 public:
  // Returns once the process is confined. `spare` may be null.
  static absl::StatusOr<std::unique_ptr<Worker>> Start(rm::Driver& driver, const rm::Abi& abi,
                                                       const TenantPlan& plan,
                                                       std::unique_ptr<SpareMemory> spare);

  // The process ends once its last guest has gone. Its parent still has to reap it.
  ~Worker();

  pid_t pid() const { return pid_; }
  const SharedCounters& shared() const { return *shared_; }

  // In the order of the shared counters.
  const std::vector<rm::GpuInfo>& gpus() const { return gpus_; }

  // Polls writable when there is room for an order. Only a few can be on their way.
  int orders() const { return orders_.get(); }

  // Whether no order is left.
  bool Flush();

  void SetSettings(const TenantSettings& settings);
  void Serve(Descriptor guest, const Arrival& arrival);
  void Evict(uint32_t job);  // 0 is all.

  // At that `place` in the grant. `opener` is StartOpener's, if the driver needs one.
  void AddGpu(const rm::GpuInfo& gpu, uint32_t place, Descriptor opener);

  // It evicts its guests, and ends once their memory is free.
  void Retire(Retirement why);

  struct Order {
    enum class Kind : uint8_t { kSettings, kGuest, kEvict, kGpu };

    Kind kind = Kind::kSettings;
    uint32_t number = 0;  // A job, or a GPU's place.
    TenantSettings settings;
    Arrival arrival;
    gpukit_gpu gpu = {};
  };

 private:
  Worker(SharedCounters* shared, std::vector<rm::GpuInfo> gpus, std::unique_ptr<SpareMemory> spare);

  void Send(const Order& order, Descriptor beside = Descriptor(-1));

  pid_t pid_ = -1;
  Descriptor orders_{-1};
  SharedCounters* const shared_;
  std::vector<rm::GpuInfo> gpus_;
  const std::unique_ptr<SpareMemory> spare_;
  std::deque<std::pair<Order, Descriptor>> waiting_;
};

// Starts a worker for one guest, and returns the guest's socket. It ends when that is closed.
absl::StatusOr<Descriptor> StartPrivateWorker(rm::Driver& driver, const rm::Abi& abi,
                                              const TenantPlan& plan);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_WORKER_H_
