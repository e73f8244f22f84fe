// A container's launcher is a daemon that answers the traps of all its processes. The wrapper puts
// itself under the filter, hands the launcher the listener, and then becomes the real runtime.

#ifndef GPUKIT_GUEST_CONTAINER_LAUNCHER_H_
#define GPUKIT_GUEST_CONTAINER_LAUNCHER_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "broker/client/client.h"
#include "platform/file.h"

namespace gpukit::container {

// Runs in the launcher while that has one thread.
using Prepare = std::function<absl::StatusOr<std::unique_ptr<broker::Device>>()>;

// Both return a connection to the launcher that keeps its socket and its log in `folder`. It ends
// with the last process under one of its filters.
absl::StatusOr<Descriptor> StartLauncher(const std::string& folder, const Prepare& prepare);
absl::StatusOr<Descriptor> FindLauncher(const std::string& folder);

// Binds this thread and all that it starts. Its next trapped call must be the runtime's exec.
absl::Status EnterFilter(const Descriptor& launcher);

}  // namespace gpukit::container

#endif  // GPUKIT_GUEST_CONTAINER_LAUNCHER_H_
