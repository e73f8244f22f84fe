#include "app/top/command.h"

namespace gpukit {

void AddTopCommand(ReadOptions& /*read*/, std::vector<Command>& /*commands*/) {}

}  // namespace gpukit
