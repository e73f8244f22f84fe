// Rewrites the generated files: `./bazelw run //tools/reference`. With --check, as a test, it
// fails if one is out of date.

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>

#include "app/commands.h"
#include "app/reading/reading.h"
#include "platform/file.h"
#include "tools/reference/pages.h"

namespace gpukit {

std::vector<NamedCommand> AllCommands(const Command& root) {
  std::vector<NamedCommand> all = {{root.name, &root}};
  for (const Command& subcommand : root.subcommands) {
    for (const auto& [path, command] : AllCommands(subcommand)) {
      all.push_back({root.name + " " + path, command});
    }
  }
  return all;
}

}  // namespace gpukit

int main(int argc, char** argv) {
  gpukit::ReadOptions read;
  const gpukit::Command root = gpukit::RootCommand(read);
  const std::pair<std::string, std::string> files[] = {
      {"docs/reference/metrics.md", gpukit::MetricsPage()},
      {"packaging/man/gpukit.1", gpukit::ManPage(root)},
      {"packaging/completions/gpukit.bash", gpukit::BashCompletion(root)},
      {"packaging/completions/_gpukit", gpukit::ZshCompletion(root)},
  };

  const bool check = argc > 1 && std::string_view(argv[1]) == "--check";
  const char* workspace = std::getenv("BUILD_WORKSPACE_DIRECTORY");
  const std::string folder = check || workspace == nullptr ? "./" : std::string(workspace) + "/";
  int status = 0;
  for (const auto& [path, text] : files) {
    if (!check) std::ofstream(folder + path) << text;
    if (gpukit::MappedFile(folder + path).text() == text) continue;
    std::cerr << path
              << (check ? " is stale; run ./bazelw run //tools/reference\n" : ": cannot write\n");
    status = 1;
  }
  return status;
}
