#include <memory>

#include "hal/linux/linux_backend.h"
#include "hal/linux/process_info.h"
#include "hal/nvml/nvml_backend.h"
#include "hal/pci.h"
#include "sampler/backends/backends.h"
#include "sampler/backends/cards.h"
#include "sampler/backends/nvidia.h"
#include "sampler/backends/root.h"

namespace gpukit {

absl::StatusOr<Backends> SystemBackends(const std::string& root) {
  const absl::StatusOr<std::string> folder = CheckRoot(root);
  if (!folder.ok()) return folder.status();
  const ProcessLookup lookup = MakeNvidiaProcessLookup(*folder);
  const CardWatch cards = WatchCards(*folder, kNvidiaVendorId);
  const std::shared_ptr<Backend> nvml = MakeNvmlBackend({.lookup = lookup, .cards = cards});
  // This machine's driver has nothing to say about another root's cards.
  Backends backends = *folder == "/" ? WithDirectFallback(nvml, lookup, cards) : Backends{nvml};
  backends.insert(backends.begin(), MakeLinuxBackend(*folder));
  return backends;
}

}  // namespace gpukit
