// What the broker's status socket tells of its tenants.

#ifndef GPUKIT_BROKER_STATUS_STATUS_H_
#define GPUKIT_BROKER_STATUS_STATUS_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "policy/tenant.h"

namespace gpukit::broker {

// In the order of the configuration file. Errors name the socket. Thread-safe.
absl::StatusOr<std::vector<Tenant>> ReadTenants(const std::string& socket_path,
                                                std::chrono::nanoseconds timeout);

// The TENANTS frame, and back from its payload. Nullopt if that is malformed.
std::vector<uint8_t> EncodeTenants(std::span<const Tenant> tenants);
std::optional<std::vector<Tenant>> DecodeTenants(std::span<uint8_t> payload);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_STATUS_STATUS_H_
