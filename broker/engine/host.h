// The driver, and the calls that the engine makes to it of its own accord.

#ifndef GPUKIT_BROKER_ENGINE_HOST_H_
#define GPUKIT_BROKER_ENGINE_HOST_H_

#include <cstdint>
#include <optional>
#include <string>

#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/client/calls.h"
#include "hal/rm/driver.h"

namespace gpukit::broker {

using rm::LoadValue;
using rm::Params;
using rm::StoreValue;
using rm::Uuid;

// Thread-safe. Call it with no lock held.
class Host {
 public:
  Host(rm::Driver& driver, const rm::Abi& abi)
      : driver_(driver), abi_(abi), version_(driver.Version()) {}

  rm::Driver& driver() const { return driver_; }
  const rm::Abi& abi() const { return abi_; }
  const std::string& version() const { return version_; }

  // True if the object is gone, or was.
  bool Free(rm::Target target) const;

  // It is given out when the GPU is attached, so it cannot be remembered.
  std::optional<uint32_t> DeviceInstance(rm::Target client, uint32_t gpu_id) const;

  std::optional<uint64_t> HeapBytes(rm::Target subdevice) const;

  // Of the buffers that the driver keeps for a channel's engine, by that engine's control.
  std::optional<uint64_t> ContextBytes(rm::Target subdevice, uint32_t control,
                                       uint32_t channel) const;

  uint32_t CreateExternalRange(int uvm_file, uint64_t base, uint64_t length) const;
  bool FreeRange(int uvm_file, uint64_t base, uint64_t length) const;
  void UnregisterGpu(int uvm_file, const Uuid& gpu) const;

 private:
  rm::Driver& driver_;
  const rm::Abi& abi_;
  const std::string version_;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_HOST_H_
