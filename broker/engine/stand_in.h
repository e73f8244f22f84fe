// What a VM gets for memory that UVM would make itself: a semaphore pool, or managed memory. UVM
// maps those only at the GPU's address, which cannot lie in the VM's window. So they are system
// memory of a client of the engine's own, entered in UVM as an external range.

#ifndef GPUKIT_BROKER_ENGINE_STAND_IN_H_
#define GPUKIT_BROKER_ENGINE_STAND_IN_H_

#include <cstdint>
#include <memory>

#include "broker/engine/host.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/client/client.h"
#include "hal/rm/driver.h"

namespace gpukit::broker {

class StandIn {
 public:
  // Null if the driver has no memory. `client` outlives it.
  static std::unique_ptr<StandIn> Create(const Host& host, rm::RmClient& client, uint64_t length);

  StandIn(const Host& host, rm::RmClient& client, uint64_t length)
      : host_(host), client_(client), length_(length) {}
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn();

  // Maps it for `gpu` into the external range at `base`.
  bool MapOn(int uvm_file, uint64_t base, const Uuid& gpu) const;

  // As Driver::Map, for all of it.
  int Map(rm::Pages& pages) const;

 private:
  const Host& host_;
  rm::RmClient& client_;
  const uint64_t length_;
  uint32_t memory_ = 0;
  int armed_ = -1;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_STAND_IN_H_
