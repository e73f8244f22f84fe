#ifndef GPUKIT_HAL_NVML_CLIENTS_H_
#define GPUKIT_HAL_NVML_CLIENTS_H_

#include <optional>
#include <string>
#include <vector>

#include "hal/backend.h"
#include "hal/nvml/abi.h"
#include "hal/nvml/api.h"
#include "hal/report.h"

namespace gpukit::nvml {

struct MigInstance {
  std::string id;
  nvmlDevice_t device = nullptr;
  // The compute instances of one GPU instance share its memory and its counters.
  std::optional<uint32_t> gpu_instance;
  bool first_of_its_gpu_instance = true;
};

// Sets the clients of `report`, which already has the GPU's readings. Without a `lookup`, the
// processes' names come from NVML.
void ReadClients(const Api& api, nvmlDevice_t device, const std::vector<MigInstance>& instances,
                 const ProcessLookup& lookup, DeviceReport& report);

}  // namespace gpukit::nvml

#endif  // GPUKIT_HAL_NVML_CLIENTS_H_
