#ifndef GPUKIT_APP_MEASURE_COMMAND_H_
#define GPUKIT_APP_MEASURE_COMMAND_H_

#include <vector>

#include "app/cli/command.h"
#include "app/reading/reading.h"

namespace gpukit {

// Appends `gpukit measure`. `read` outlives it.
void AddMeasureCommand(ReadOptions& read, std::vector<Command>& commands);

}  // namespace gpukit

#endif  // GPUKIT_APP_MEASURE_COMMAND_H_
