#ifndef GPUKIT_APP_REPORT_COMMAND_H_
#define GPUKIT_APP_REPORT_COMMAND_H_

#include <vector>

#include "app/cli/command.h"
#include "app/reading/reading.h"

namespace gpukit {

// Appends `gpukit report`. `read` outlives it.
void AddReportCommand(ReadOptions& read, std::vector<Command>& commands);

}  // namespace gpukit

#endif  // GPUKIT_APP_REPORT_COMMAND_H_
