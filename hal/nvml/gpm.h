#ifndef GPUKIT_HAL_NVML_GPM_H_
#define GPUKIT_HAL_NVML_GPM_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "hal/nvml/clients.h"
#include "hal/nvml/session.h"
#include "hal/report.h"

namespace gpukit::nvml {

// The performance counters of Hopper and later, for a GPU or its MIG instances. It is good for one
// start of NVML. Not thread-safe.
class Gpm {
 public:
  // One that `primes` takes two samples in its first read, so that a restart leaves no gap.
  explicit Gpm(bool primes = false) : primes_(primes) {}

  // Returns whether it has read the traffic over PCIe.
  bool Read(Session& session, nvmlDevice_t device, std::span<const MigInstance> instances,
            std::vector<Reading>& readings);

 private:
  struct Meter {
    std::array<nvmlGpmSample_t, 2> samples = {};  // The earlier first.
    int64_t sampled_ns = 0;                       // 0 if there is no earlier one.
    std::vector<Reading> readings;
  };

  static void Update(Session& session, nvmlDevice_t device, std::optional<uint32_t> instance,
                     Meter& meter);

  bool primes_;
  std::optional<bool> supported_;
  std::map<std::optional<uint32_t>, Meter> meters_;  // By GPU instance.
};

}  // namespace gpukit::nvml

#endif  // GPUKIT_HAL_NVML_GPM_H_
