#include "app/backends/backends.h"

namespace gpukit {

absl::StatusOr<Backends> SystemBackends(const std::string& /*root*/) { return Backends{}; }

}  // namespace gpukit
