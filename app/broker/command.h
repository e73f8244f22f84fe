#ifndef GPUKIT_APP_BROKER_COMMAND_H_
#define GPUKIT_APP_BROKER_COMMAND_H_

#include <vector>

#include "app/cli/command.h"

namespace gpukit {

// `gpukit broker`.
void AddBrokerCommand(std::vector<Command>& commands);

}  // namespace gpukit

#endif  // GPUKIT_APP_BROKER_COMMAND_H_
