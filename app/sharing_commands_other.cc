#include "app/sharing_commands.h"

namespace gpukit {

void AddSharingCommands(std::vector<Command>& /*commands*/) {}

}  // namespace gpukit
