#include "app/trace/command.h"

namespace gpukit {

void AddTraceCommand(std::vector<Command>& /*commands*/) {}

}  // namespace gpukit
