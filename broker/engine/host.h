// The driver, and the calls that the engine makes to it of its own accord.

#ifndef GPUKIT_BROKER_ENGINE_HOST_H_
#define GPUKIT_BROKER_ENGINE_HOST_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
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

// Thread-safe. Call it without the tenancy's lock.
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

  // Under a handle of the driver's choice, which no guest can name.
  std::optional<rm::Target> AllocSubdevice(rm::Target device) const;

  // Of a channel group. The calls that return a number return an NV_STATUS.
  std::optional<std::chrono::microseconds> TimeSlice(rm::Target group) const;
  uint32_t SetTimeSlice(rm::Target group, std::chrono::microseconds slice) const;

  // Of the subdevice's client. To disable them also preempts them.
  uint32_t DisableChannels(rm::Target subdevice, std::span<const uint32_t> channels,
                           bool disable) const;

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
