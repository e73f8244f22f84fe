#ifndef GPUKIT_APP_CLI_HELP_H_
#define GPUKIT_APP_CLI_HELP_H_

#include <string>
#include <string_view>

#include "app/cli/command.h"

namespace gpukit {

// "gpukit record [FLAGS] FILE", where `path` is "gpukit record".
std::string Synopsis(const Command& command, std::string_view path);

// "--format FORMAT".
std::string Synopsis(const Flag& flag);

// What --help prints, within 80 columns.
std::string HelpText(const Command& command, std::string_view path);

}  // namespace gpukit

#endif  // GPUKIT_APP_CLI_HELP_H_
