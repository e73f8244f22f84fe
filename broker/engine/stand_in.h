// What a VM gets for memory that UVM would make itself: a semaphore pool, or managed memory. UVM
// maps those only at the GPU's address, which cannot lie in the VM's window. So they are system
// memory of a client of the engine's own, entered in UVM as an external range.

#ifndef GPUKIT_BROKER_ENGINE_STAND_IN_H_
#define GPUKIT_BROKER_ENGINE_STAND_IN_H_

#include <cstdint>
#include <memory>

#include "broker/engine/host.h"
#include "broker/engine/view.h"
#include "hal/rm/driver.h"
#include "hal/rm/node.h"

namespace gpukit::broker {

// The client that the stand-ins of one UVM file belong to. Not thread-safe.
class StandInClient {
 public:
  // Null if the driver refuses.
  static std::unique_ptr<StandInClient> Create(const Host& host, const rm::GpuInfo& gpu);

  explicit StandInClient(const Host& host) : host_(host) {}
  StandInClient(const StandInClient&) = delete;
  StandInClient& operator=(const StandInClient&) = delete;
  ~StandInClient();

 private:
  friend class StandIn;

  // Returns the handle, or 0.
  uint32_t Allocate(uint32_t parent, uint32_t object_class, uint64_t params);

  const Host& host_;
  int control_ = -1;
  int gpu_file_ = -1;
  uint32_t client_ = 0;
  uint32_t device_ = 0;
};

class StandIn {
 public:
  // Null if the driver has no memory. `client` outlives it.
  static std::unique_ptr<StandIn> Create(StandInClient& client, uint64_t length);

  StandIn(StandInClient& client, uint64_t length) : client_(client), length_(length) {}
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn();

  // Maps it for `gpu` into the external range at `base`.
  bool MapOn(int uvm_file, uint64_t base, const Uuid& gpu) const;

  // As Driver::Map, for all of it.
  int Map(rm::Pages& pages) const;

 private:
  StandInClient& client_;
  const uint64_t length_;
  uint32_t memory_ = 0;
  int armed_ = -1;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_STAND_IN_H_
