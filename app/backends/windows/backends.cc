#include "app/backends/backends.h"

#include "absl/status/status.h"
#include "hal/windows/backends.h"
#include "hal/windows/native/native_system.h"

namespace gpukit {

absl::StatusOr<Backends> SystemBackends(const std::string& root) {
  if (!root.empty()) {
    return absl::InvalidArgumentError(
        "--root reads Linux trees, which the Windows build cannot do");
  }
  const auto system = windows::MakeNativeSystem();
  return Backends{windows::MakeRegistryBackend(system), windows::MakeWmiBackend(system),
                  windows::MakeCounterBackend(system)};
}

}  // namespace gpukit
