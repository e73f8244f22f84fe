// The machine that the simulator plays.

#ifndef GPUKIT_HAL_RM_SIM_PROFILE_H_
#define GPUKIT_HAL_RM_SIM_PROFILE_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/rm/abi/abi.h"

namespace gpukit::rm {

inline constexpr char kDefaultSimVersion[] = "580.142";

// Another user of a GPU, with a client, a compute context and video memory of its own.
struct SimProcess {
  uint32_t pid = 0;
  uint64_t memory_bytes = 0;
  bool shares_with_all = false;  // Any client may duplicate its memory.
};

struct SimGpu {
  // The defaults for the GPU at this place in a profile: no two have the same names or numbers.
  static SimGpu Default(uint32_t index);

  std::string name = "Mock RTX PRO 6000";
  std::string uuid;
  uint32_t minor = 0;
  uint32_t gpu_id = 0;
  uint32_t device_instance = 0;
  uint32_t pci_domain = 0;
  uint32_t pci_bus = 0;
  uint32_t pci_slot = 0;
  // An AD102, which every release knows.
  uint32_t pci_device_id = 0x26b1;
  uint32_t architecture = 0x190;
  uint32_t implementation = 2;
  uint64_t memory_bytes = uint64_t{128} << 30;
  uint64_t reserved_bytes = 0;
  int32_t temperature_celsius = 45;
  std::optional<int32_t> memory_temperature_celsius;
  uint32_t pcie_generation = 4;
  uint32_t pcie_width = 16;
  std::vector<SimProcess> processes;
  std::vector<uint32_t> nvlinks;  // For each of its links, the index of the GPU at the other end.
};

struct SimFault {
  enum class Effect : uint8_t {
    kStatus,  // The call's status is `value`. A call that has none fails with EINVAL.
    kError,   // The call fails with the errno `value`.
    kStall,   // The call waits for `value` milliseconds, or for ClearFaults, and then goes on.
    kCrash,   // The process aborts.
  };

  std::optional<CallKind> kind;  // Unset for the opening of a file.
  uint32_t number = 0;
  Effect effect = Effect::kStatus;
  uint32_t value = 0;
  std::optional<uint32_t> gpu;    // An index: only calls on this GPU's file or objects count.
  uint32_t after = 0;             // How many calls succeed before the fault starts.
  std::optional<uint32_t> times;  // For ever if unset.
};

// What a real driver answered to a control.
struct RecordedReply {
  uint32_t control = 0;
  uint32_t status = 0;
  std::vector<uint8_t> bytes;    // The parameters afterwards.
  std::vector<uint8_t> request;  // The parameters before, if known.
};

struct SimProfile {
  std::string driver_version = kDefaultSimVersion;
  std::vector<SimGpu> gpus = {SimGpu::Default(0)};
  uint64_t system_memory_bytes = uint64_t{256} << 30;
  std::vector<SimFault> faults;
  std::vector<RecordedReply> replies;
};

struct Recording {
  std::string driver_version;  // Empty if the trace names none.
  std::vector<RecordedReply> replies;
};

using ReplyReader = std::function<absl::StatusOr<Recording>(const std::string& trace_path)>;

// An empty `path` is the default profile. A `version` that is not empty replaces the profile's.
// Errors name the file and the line. Without `read_replies`, a profile may name no trace.
absl::StatusOr<SimProfile> ReadSimProfile(const std::string& path, const std::string& version,
                                          const ReplyReader& read_replies = nullptr);

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_SIM_PROFILE_H_
