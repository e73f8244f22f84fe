#ifndef GPUKIT_HAL_NVML_METRICS_H_
#define GPUKIT_HAL_NVML_METRICS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "hal/nvml/abi.h"
#include "hal/nvml/api.h"
#include "hal/nvml/fields.h"
#include "hal/report.h"
#include "hal/wishes.h"

namespace gpukit::nvml {

// What need not be asked of one GPU at each sample.
struct Known {
  using Call = std::pair<const void*, uint32_t>;  // A function, and what it is asked for.

  int64_t since_ns = 0;
  bool mig = false;  // Whether the GPU is split into instances.
  std::set<Call> unsupported_calls;
  std::set<FieldBatch::Key> unsupported_fields;
  std::map<Call, uint32_t> constants;
  std::optional<uint32_t> links;
  std::vector<Reading> link_errors;
  int64_t link_errors_ns = 0;
};

// Adds a GPU's readings and throttle reasons to `report`, and marks it if the GPU has no memory of
// its own. Returns the error that says that the GPU or its driver has gone, or else success.
nvmlReturn_t ReadMetrics(const Api& api, nvmlDevice_t device, const Wishes& wishes,
                         bool pcie_traffic, Known& known, DeviceReport& report);

// As nvidia-smi counts it. Where only the older call answers, `version` is 0 and `used` includes
// the reserved memory.
nvmlReturn_t ReadMemory(const Api& api, nvmlDevice_t device, nvmlMemory_v2_t& memory);

}  // namespace gpukit::nvml

#endif  // GPUKIT_HAL_NVML_METRICS_H_
