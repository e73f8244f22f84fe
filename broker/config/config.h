#ifndef GPUKIT_BROKER_CONFIG_CONFIG_H_
#define GPUKIT_BROKER_CONFIG_CONFIG_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "broker/config/plan.h"
#include "hal/rm/node.h"

namespace gpukit::broker {

// Reads a configuration file for a machine with `gpus`. An error names the file and its line. A
// GPU, user or group that the machine lacks is no error, and is listed in the plan. `content`, if
// there is one, stands for what is in the file.
absl::StatusOr<Plan> ReadConfig(const std::string& path, std::span<const rm::GpuInfo> gpus,
                                std::optional<std::string_view> content = std::nullopt);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_CONFIG_CONFIG_H_
