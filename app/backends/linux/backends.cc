#include "app/backends/backends.h"

#include "app/backends/cards/cards.h"
#include "app/backends/linux/root.h"
#include "hal/linux/linux_backend.h"
#include "hal/linux/process_info.h"
#include "hal/nvml/nvml_backend.h"
#include "hal/pci.h"

namespace gpukit {

absl::StatusOr<Backends> SystemBackends(const std::string& root) {
  const absl::StatusOr<std::string> folder = CheckRoot(root);
  if (!folder.ok()) return folder.status();
  return Backends{MakeLinuxBackend(*folder),
                  MakeNvmlBackend({.lookup = MakeProcessLookup(*folder),
                                   .cards = WatchCards(*folder, kNvidiaVendorId)})};
}

}  // namespace gpukit
