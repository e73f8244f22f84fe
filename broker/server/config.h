#ifndef GPUKIT_BROKER_SERVER_CONFIG_H_
#define GPUKIT_BROKER_SERVER_CONFIG_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "broker/server/plan.h"
#include "hal/rm/node.h"

namespace gpukit::broker {

// Reads a configuration file for a machine with `gpus`. An error names the file and its line.
absl::StatusOr<Plan> ReadConfig(const std::string& path, std::span<const rm::GpuInfo> gpus);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SERVER_CONFIG_H_
