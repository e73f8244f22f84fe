#ifndef GPUKIT_APP_TENANTS_TENANT_SOURCE_H_
#define GPUKIT_APP_TENANTS_TENANT_SOURCE_H_

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "sampler/source.h"

namespace gpukit {

// Adds to each snapshot the tenants of a broker's status socket, and a back end named "broker".
// While the broker does not answer within `timeout`, that back end has failed and there are no
// tenants; `log` hears of it once.
absl::StatusOr<std::unique_ptr<SnapshotSource>> WithTenants(
    std::unique_ptr<SnapshotSource> source, const std::string& socket,
    std::chrono::nanoseconds timeout, const std::function<void(std::string_view)>& log);

}  // namespace gpukit

#endif  // GPUKIT_APP_TENANTS_TENANT_SOURCE_H_
