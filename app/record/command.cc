#include "app/record/command.h"

namespace gpukit {

void AddRecordCommand(ReadOptions& /*read*/, std::vector<Command>& /*commands*/) {}

}  // namespace gpukit
