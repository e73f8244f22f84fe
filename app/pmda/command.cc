#include "app/pmda/command.h"

namespace gpukit {

void AddPmdaCommand(ReadOptions& /*read*/, std::vector<Command>& /*commands*/) {}

}  // namespace gpukit
