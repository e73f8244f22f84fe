// A client of NVIDIA's resource manager, with a control file of its own.

#ifndef GPUKIT_HAL_RM_CLIENT_CLIENT_H_
#define GPUKIT_HAL_RM_CLIENT_CLIENT_H_

#include <cstdint>

#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/client/calls.h"
#include "hal/rm/driver.h"

namespace gpukit::rm {

// Calls return an NV_STATUS, as those of calls.h do. Not thread-safe.
class RmClient {
 public:
  // Does no I/O. Both outlive it.
  RmClient(Driver& driver, const Abi& abi) : driver_(driver), abi_(abi) {}
  RmClient(const RmClient&) = delete;
  RmClient& operator=(const RmClient&) = delete;
  ~RmClient();

  // Either of these, once. The first makes only the client.
  uint32_t Connect();

  // Also makes a device and a subdevice for `gpu`, which this wakes.
  uint32_t Connect(const GpuInfo& gpu);

  int file() const { return file_; }
  uint32_t handle() const { return handle_; }
  uint32_t device() const { return device_; }
  uint32_t subdevice() const { return subdevice_; }

  // The errno behind the last NV_ERR_OPERATING_SYSTEM.
  int error() const { return error_; }

  OwnParams ParamsOf(CallKind kind, uint32_t number) const;

  // The driver chooses the object's handle if `handle` is 0.
  uint32_t Alloc(uint32_t parent, uint32_t class_id, void* params, uint32_t& handle);
  uint32_t Control(uint32_t object, uint32_t control, void* params, uint32_t size);
  uint32_t Control(uint32_t object, const OwnParams& params);

  // On the control file.
  uint32_t Escape(const OwnParams& params);

 private:
  uint32_t Open(Node node, int& file);
  uint32_t Note(uint32_t status);

  Driver& driver_;
  const Abi& abi_;
  int file_ = -1;
  int gpu_file_ = -1;
  int error_ = 0;
  uint32_t handle_ = 0;
  uint32_t device_ = 0;
  uint32_t subdevice_ = 0;
};

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_CLIENT_CLIENT_H_
