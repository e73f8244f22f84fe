#include <string>

#include "absl/status/status.h"
#include "app/sharing_commands.h"

namespace gpukit {

void AddSharingCommands(std::vector<Command>& commands) {
  for (const char* name : {"broker", "tenant", "run", "runtime", "device-plugin", "vmm", "trace"}) {
    const std::string message =
        "'" + std::string(name) + "' is not in this build: sharing a GPU needs x86-64 Linux";
    commands.push_back({.name = name,
                        .summary = "Not in this build: needs x86-64 Linux",
                        .run = [message] { return absl::UnimplementedError(message); },
                        .unavailable = true});
  }
}

std::vector<Finding> DiagnoseSharing() { return {}; }

}  // namespace gpukit
