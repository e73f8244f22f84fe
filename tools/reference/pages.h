// The files that are generated from the metric catalog and the command descriptions.

#ifndef GPUKIT_TOOLS_REFERENCE_PAGES_H_
#define GPUKIT_TOOLS_REFERENCE_PAGES_H_

#include <string>
#include <vector>

#include "app/cli/command.h"

namespace gpukit {

struct NamedCommand {
  std::string path;  // "gpukit pmda install".
  const Command* command;
};

// `root`, then its subcommands, depth first.
std::vector<NamedCommand> AllCommands(const Command& root);

std::string MetricsPage();
std::string ManPage(const Command& root);
std::string BashCompletion(const Command& root);
std::string ZshCompletion(const Command& root);

}  // namespace gpukit

#endif  // GPUKIT_TOOLS_REFERENCE_PAGES_H_
