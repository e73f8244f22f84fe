#include "app/backends/backends.h"

#include "app/backends/linux/root.h"
#include "hal/linux/linux_backend.h"

namespace gpukit {

absl::StatusOr<Backends> SystemBackends(const std::string& root) {
  const absl::StatusOr<std::string> folder = CheckRoot(root);
  if (!folder.ok()) return folder.status();
  return Backends{MakeLinuxBackend(*folder)};
}

}  // namespace gpukit
