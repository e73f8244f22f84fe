#ifndef GPUKIT_APP_RUN_COMMAND_H_
#define GPUKIT_APP_RUN_COMMAND_H_

#include <vector>

#include "app/cli/command.h"

namespace gpukit {

// `gpukit run`.
void AddRunCommand(std::vector<Command>& commands);

}  // namespace gpukit

#endif  // GPUKIT_APP_RUN_COMMAND_H_
