// NVIDIA's kernel driver, simulated after its open source.
// docs/reference/simulator.md says what it answers.

#ifndef GPUKIT_HAL_RM_SIM_SIMULATOR_H_
#define GPUKIT_HAL_RM_SIM_SIMULATOR_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "hal/rm/driver.h"       // IWYU pragma: export
#include "hal/rm/sim/profile.h"  // IWYU pragma: export

namespace gpukit::rm {

// What callers hold. The processes of the profile and of AddProcess are left out.
struct SimUsage {
  size_t files = 0;
  size_t clients = 0;
  size_t objects = 0;        // Other than clients. Exported ones and OS events too.
  uint64_t video_bytes = 0;  // Rounded up to pages. Duplicates count once.
  uint64_t system_bytes = 0;
  uint64_t pinned_bytes = 0;  // The caller's own pages.
  uint64_t uvm_bytes = 0;     // Managed memory and semaphore pools.

  bool operator==(const SimUsage&) const = default;
};

struct SimHandles {
  uint32_t client = 0;
  uint32_t device = 0;
  uint32_t subdevice = 0;
  uint32_t memory = 0;
};

// It starts a thread with the first channel, and makes descriptors only for memory that is touched
// or mapped and for events. Until then a child of fork has a copy of its own, apart from the
// free memory, for which all compete. Like the driver it
// shows every GPU and every process. Thread-safe.
//
// What callers most often miss, here as on hardware: a device needs its GPU's file to be open, a
// client works only on the file that made it, and memory needs an `owner` other than 0.
class Simulator : public Driver {
 public:
  // Fails for a version that the ABI table lacks.
  static absl::StatusOr<std::unique_ptr<Simulator>> Create(SimProfile profile = {});

  virtual SimUsage Usage() const = 0;

  // `gpu` is an index. The handles are all 0 if the memory does not fit.
  virtual SimHandles AddProcess(uint32_t gpu, const SimProcess& process) = 0;

  virtual void AddFault(const SimFault& fault) = 0;

  // Also lets stalled calls go on.
  virtual void ClearFaults() = 0;

  // Returns once `count` calls are stalled.
  virtual void AwaitStalls(size_t count) = 0;
};

// ReadSimProfile, then Simulator::Create.
absl::StatusOr<std::unique_ptr<Driver>> OpenSimulator(const std::string& profile_path,
                                                      const std::string& version,
                                                      const ReplyReader& read_replies = nullptr);

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_SIM_SIMULATOR_H_
