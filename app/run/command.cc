#include "app/run/command.h"

namespace gpukit {

void AddRunCommand(std::vector<Command>& /*commands*/) {}

}  // namespace gpukit
