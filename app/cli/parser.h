#ifndef GPUKIT_APP_CLI_PARSER_H_
#define GPUKIT_APP_CLI_PARSER_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "app/cli/command.h"

namespace gpukit {

// Fills in the flags' targets and runs the command that `arguments` name, or prints its help.
// A flag may stand before a subcommand if both commands have it, with the same target. Wrong usage
// is an InvalidArgument of one line, with the nearest valid name.
absl::Status ParseAndRun(const Command& root, const std::vector<std::string>& arguments);

}  // namespace gpukit

#endif  // GPUKIT_APP_CLI_PARSER_H_
