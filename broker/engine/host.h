// The driver, and the calls that the engine makes to it of its own accord.

#ifndef GPUKIT_BROKER_ENGINE_HOST_H_
#define GPUKIT_BROKER_ENGINE_HOST_H_

#include <cstdint>
#include <optional>
#include <string>

#include "broker/engine/view.h"
#include "hal/rm/abi.h"
#include "hal/rm/driver.h"

namespace gpukit::broker {

// An object, in the driver's numbers.
struct HostObject {
  int file = -1;
  uint32_t client = 0;
  uint32_t object = 0;
};

// Thread-safe. Call it with no lock held.
class Host {
 public:
  Host(rm::Driver& driver, const rm::Abi& abi)
      : driver_(driver), abi_(abi), version_(driver.Version()) {}

  rm::Driver& driver() const { return driver_; }
  const rm::Abi& abi() const { return abi_; }
  const std::string& version() const { return version_; }

  // True if the object is gone, or was.
  bool Free(HostObject target) const;

  // It is given out when the GPU is attached, so it cannot be remembered.
  std::optional<uint32_t> DeviceInstance(HostObject client, uint32_t gpu_id) const;

  std::optional<uint64_t> HeapBytes(HostObject subdevice) const;

  bool FreeRange(int uvm_file, uint64_t base, uint64_t length) const;
  void UnregisterGpu(int uvm_file, const Uuid& gpu) const;

 private:
  rm::Driver& driver_;
  const rm::Abi& abi_;
  const std::string version_;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_HOST_H_
