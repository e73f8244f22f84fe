// Builds the program's view of the file system.

#ifndef GPUKIT_GUEST_SANDBOX_MOUNTS_H_
#define GPUKIT_GUEST_SANDBOX_MOUNTS_H_

#include <map>
#include <string>

#include "absl/status/status.h"
#include "broker/client/client.h"
#include "guest/sandbox/view.h"
#include "platform/file.h"

namespace gpukit::sandbox {

// Copies of the system's folders in which root is nobody special, by their paths.
using SystemMounts = std::map<std::string, Descriptor>;

// Before the new namespaces. It masks the private files of the folders that it cannot so copy.
SystemMounts HideSystemSecrets(View& view);

// In new user, mount and PID namespaces. It enters the new root and the working folder.
absl::Status BuildFileSystem(const View& view, const SystemMounts& system,
                             const broker::Welcome& welcome);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_MOUNTS_H_
