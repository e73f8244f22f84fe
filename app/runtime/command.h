// `gpukit runtime`, which engines reach as gpukit-runc and gpukit-crun.

#ifndef GPUKIT_APP_RUNTIME_COMMAND_H_
#define GPUKIT_APP_RUNTIME_COMMAND_H_

#include <vector>

#include "app/cli/command.h"

namespace gpukit {

void AddRuntimeCommand(std::vector<Command>& commands);

}  // namespace gpukit

#endif  // GPUKIT_APP_RUNTIME_COMMAND_H_
