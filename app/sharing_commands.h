#ifndef GPUKIT_APP_SHARING_COMMANDS_H_
#define GPUKIT_APP_SHARING_COMMANDS_H_

#include <vector>

#include "app/cli/command.h"
#include "hal/backend.h"

namespace gpukit {

// `broker`, `run` and the other commands that share a GPU. They work on x86-64 Linux, and elsewhere
// only say so.
void AddSharingCommands(std::vector<Command>& commands);

// What sharing needs of this machine, for `gpukit doctor`.
std::vector<Finding> DiagnoseSharing();

}  // namespace gpukit

#endif  // GPUKIT_APP_SHARING_COMMANDS_H_
