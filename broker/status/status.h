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
#include "broker/wire/protocol.h"
#include "policy/tenant.h"

namespace gpukit::broker {

inline constexpr char kRemovedProblem[] = "it has been removed, and its memory is not free yet";

struct Report {
  std::vector<Tenant> tenants;        // In the order of the configuration file.
  std::optional<BrokerState> broker;  // Unset if it is too old to say.
};

// From the status socket or the control socket. Errors name the socket. Thread-safe.
absl::StatusOr<Report> ReadReport(const std::string& socket_path, std::chrono::nanoseconds timeout);

// Sends one frame on a connection of its own, and returns the answer's payload if it is of `type`.
absl::StatusOr<std::vector<uint8_t>> Ask(const std::string& socket_path,
                                         std::span<const uint8_t> frame, uint16_t type,
                                         std::chrono::nanoseconds timeout);

// Adds the jobs to `tenant`, whose GPUs the holdings name by their place in `gpus`.
void AddJobs(std::span<const gpukit_job> jobs, std::span<const gpukit_holding> holdings,
             std::span<const std::string> gpus, Tenant& tenant);

// The frames TENANTS and DETAILS, and back from their payloads. Nullopt if one is malformed.
std::vector<uint8_t> EncodeReport(const Report& report);
std::optional<Report> DecodeReport(std::span<uint8_t> payload, std::span<uint8_t> details);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_STATUS_STATUS_H_
