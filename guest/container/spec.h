// Reads and extends a container's config.json, and the process.json of an exec.

#ifndef GPUKIT_GUEST_CONTAINER_SPEC_H_
#define GPUKIT_GUEST_CONTAINER_SPEC_H_

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace gpukit::container {

// Where the container has the driver's libraries and ours. CUDA's images search there already.
inline constexpr std::string_view kDriverFolder = "/usr/local/nvidia";
inline constexpr std::string_view kPreloadName = "lib64/gpukit-preload.so";

struct SpecFacts {
  std::map<std::string, std::string> variables;
  std::map<std::string, std::string> annotations;
  std::string program;  // Without its folder.
  std::string root;     // Perhaps relative to the bundle.
  std::set<std::string> mount_points;
};

absl::StatusOr<SpecFacts> ReadSpec(std::string_view config);

struct BindMount {
  std::string source;
  std::string destination;
};

// The configuration for a bundle elsewhere than `bundle`, with `mounts`, read-only, and the
// variables that lead to kDriverFolder, and without any device or mount of NVIDIA's nodes.
absl::StatusOr<std::string> BindSpec(std::string_view config, const std::string& bundle,
                                     const std::vector<BindMount>& mounts);

// With those variables.
absl::StatusOr<std::string> BindProcess(std::string_view process);

}  // namespace gpukit::container

#endif  // GPUKIT_GUEST_CONTAINER_SPEC_H_
