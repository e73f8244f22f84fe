#ifndef GPUKIT_APP_SHARING_COMMANDS_H_
#define GPUKIT_APP_SHARING_COMMANDS_H_

#include <vector>

#include "app/cli/command.h"

namespace gpukit {

// `broker`, `run` and `trace`, which only Linux has.
void AddSharingCommands(std::vector<Command>& commands);

}  // namespace gpukit

#endif  // GPUKIT_APP_SHARING_COMMANDS_H_
