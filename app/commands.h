#ifndef GPUKIT_APP_COMMANDS_H_
#define GPUKIT_APP_COMMANDS_H_

#include <string>
#include <vector>

#include "app/cli/command.h"
#include "app/reading/reading.h"

namespace gpukit {

// `gpukit` with all its subcommands. `read` outlives it.
Command RootCommand(ReadOptions& read);

// Without the program's name. Under the names gpukit-runc and gpukit-crun, they are `runtime`'s.
std::vector<std::string> Arguments(int argc, char** argv);

}  // namespace gpukit

#endif  // GPUKIT_APP_COMMANDS_H_
