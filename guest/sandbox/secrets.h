// Finds what a program is not to reach in the folders that it is shown.

#ifndef GPUKIT_GUEST_SANDBOX_SECRETS_H_
#define GPUKIT_GUEST_SANDBOX_SECRETS_H_

#include <span>
#include <string>
#include <vector>

#include "platform/file.h"

namespace gpukit::sandbox {

// What often holds a token though any user may read it, or tells of the machine. Also in the
// `environments`. The paths may lead nowhere.
std::vector<std::string> WellKnownSecrets(std::span<const std::string> environments);

// What this user may read and others may not, among the settings in a folder of the system.
std::vector<std::string> PrivateFiles(const std::string& system_folder);

// A copy of the mounts at `path` in which this user owns nothing, and is in no file's group. It
// takes root, and file systems that can map ids. `strangers` is NamespaceOfStrangers().
Descriptor CloneAsStranger(const std::string& path, const Descriptor& strangers);

// Call it while the process has one thread.
Descriptor NamespaceOfStrangers();

// Through which a read-only folder can still be written. It looks at the first few hundred folders.
std::vector<std::string> NamedPipes(const std::string& folder);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_SECRETS_H_
