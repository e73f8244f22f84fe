#ifndef GPUKIT_GUEST_SANDBOX_MOUNTS_H_
#define GPUKIT_GUEST_SANDBOX_MOUNTS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "broker/client/client.h"

namespace gpukit::sandbox {

// The folders that are replaced by empty ones of the sandbox's own.
inline constexpr const char* kPrivateFolders[] = {"/tmp", "/run", "/dev"};

// All paths are absolute and free of links.
struct MountPlan {
  std::vector<std::string> binds;
  std::vector<std::string> keep_visible;  // Files that show, read-only, even in a private folder.
  std::string working_folder;
};

// Builds the guest's view of the file system, in new user, mount and PID namespaces, and enters
// the working folder.
absl::Status BuildFileSystem(const MountPlan& plan, const broker::Welcome& welcome);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_MOUNTS_H_
