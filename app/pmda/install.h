// Adds the agent to the PCP of this machine, and takes it out. Both can be repeated.

#ifndef GPUKIT_APP_PMDA_INSTALL_H_
#define GPUKIT_APP_PMDA_INSTALL_H_

#include <string>
#include <vector>

#include "absl/status/status.h"

namespace gpukit::pmda {

struct AgentFlag {
  std::string name;
  std::string value;  // Empty for a flag that takes none.
  bool is_path = false;
};

struct InstallOptions {
  int domain = 0;
  bool darwin_names = false;
  std::vector<AgentFlag> flags;  // Passed on to the agent.
};

// If it fails, pmcd's configuration and name space are as before.
absl::Status Install(const InstallOptions& options);

absl::Status Remove();

// The folder of PCP's libraries, or empty if it is unknown.
std::string LibraryFolder();

}  // namespace gpukit::pmda

#endif  // GPUKIT_APP_PMDA_INSTALL_H_
