#include "app/serve/command.h"

namespace gpukit {

void AddServeCommand(ReadOptions& /*read*/, std::vector<Command>& /*commands*/) {}

}  // namespace gpukit
