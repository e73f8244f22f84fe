// The bundle that the real runtime gets. The engine's own stays as it is, so whoever starts that
// one gets a container with no GPU.

#ifndef GPUKIT_GUEST_CONTAINER_BUNDLE_H_
#define GPUKIT_GUEST_CONTAINER_BUNDLE_H_

#include <string>

#include "absl/status/status.h"
#include "broker/client/client.h"
#include "guest/container/driver_files.h"
#include "guest/container/spec.h"

namespace gpukit::container {

// Fills the empty `folder`, from the `config` of the bundle at `original`. Both paths are absolute.
absl::Status WriteBundle(const std::string& folder, const std::string& original,
                         const std::string& config, const SpecFacts& facts,
                         const broker::Welcome& welcome, const DriverFiles& driver);

}  // namespace gpukit::container

#endif  // GPUKIT_GUEST_CONTAINER_BUNDLE_H_
