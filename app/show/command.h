#ifndef GPUKIT_APP_SHOW_COMMAND_H_
#define GPUKIT_APP_SHOW_COMMAND_H_

#include "app/cli/command.h"
#include "app/reading/reading.h"

namespace gpukit {

// Plain `gpukit`, which prints snapshots. `read` outlives it.
Command ShowCommand(ReadOptions& read);

}  // namespace gpukit

#endif  // GPUKIT_APP_SHOW_COMMAND_H_
