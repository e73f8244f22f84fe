#include "absl/status/status.h"
#include "app/tenants/tenant_source.h"

namespace gpukit {

absl::StatusOr<std::unique_ptr<SnapshotSource>> WithTenants(
    std::unique_ptr<SnapshotSource> /*source*/, const std::string& /*socket*/,
    std::chrono::nanoseconds /*timeout*/, const std::function<void(std::string_view)>& /*log*/) {
  return absl::InvalidArgumentError("--tenants: a broker runs only on Linux");
}

}  // namespace gpukit
