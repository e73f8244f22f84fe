#ifndef GPUKIT_APP_COMMANDS_H_
#define GPUKIT_APP_COMMANDS_H_

#include "app/cli/command.h"
#include "app/reading/reading.h"

namespace gpukit {

// `gpukit` with all its subcommands. `read` outlives it.
Command RootCommand(ReadOptions& read);

}  // namespace gpukit

#endif  // GPUKIT_APP_COMMANDS_H_
