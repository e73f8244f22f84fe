#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "hal/nvml/nvml_backend.h"
#include "hal/pci.h"
#include "hal/vendor_library/cards.h"
#include "hal/windows/backends.h"
#include "hal/windows/native/native_system.h"
#include "sampler/backends/backends.h"

namespace gpukit {

absl::StatusOr<Backends> SystemBackends(const std::string& root) {
  if (!root.empty()) {
    return absl::InvalidArgumentError(
        "--root reads Linux trees, which the Windows build cannot do");
  }
  const auto system = windows::MakeNativeSystem();
  NvmlOptions nvml = {.lookup = windows::MakeProcessLookup(system)};
  // Tells a missing NVML from one that is not needed. With no driver named, NVML finds its GPUs
  // by itself.
  nvml.cards.list = [system] {
    std::vector<KnownCard> cards;
    for (const std::string& id : windows::AdapterIds(*system, kNvidiaVendorId))
      cards.push_back({id});
    return cards;
  };
  return Backends{windows::MakeRegistryBackend(system), windows::MakeWmiBackend(system),
                  windows::MakeCounterBackend(system), MakeNvmlBackend(std::move(nvml))};
}

}  // namespace gpukit
