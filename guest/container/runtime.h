// An OCI runtime that wraps runc or crun, and gives each container a tenant's GPU.

#ifndef GPUKIT_GUEST_CONTAINER_RUNTIME_H_
#define GPUKIT_GUEST_CONTAINER_RUNTIME_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "broker/client/client.h"

namespace gpukit::container {

// Takes flags as `gpukit run` does, and the program's name. Runs in a process that has one thread.
using Connector = std::function<absl::StatusOr<std::unique_ptr<broker::Device>>(
    const std::vector<std::string>& flags, const std::string& program)>;

// Becomes the program `runtime`, with that command line, unless it fails.
absl::Status Wrap(const std::string& runtime, const std::vector<std::string>& words,
                  const Connector& connect);

}  // namespace gpukit::container

#endif  // GPUKIT_GUEST_CONTAINER_RUNTIME_H_
