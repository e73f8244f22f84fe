#include "absl/status/status.h"
#include "hal/darwin/backend.h"
#include "sampler/backends/backends.h"

namespace gpukit {

absl::StatusOr<Backends> SystemBackends(const std::string& root) {
  if (!root.empty()) {
    return absl::InvalidArgumentError("--root reads Linux trees, which the macOS build cannot do");
  }
  return Backends{MakeIoKitBackend()};
}

}  // namespace gpukit
