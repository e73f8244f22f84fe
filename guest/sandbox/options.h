#ifndef GPUKIT_GUEST_SANDBOX_OPTIONS_H_
#define GPUKIT_GUEST_SANDBOX_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpukit::sandbox {

// As the flags of `gpukit run` give them.
struct Options {
  std::vector<std::string> command;  // Not empty. The program is looked up as by a shell.
  std::vector<std::string> binds;    // Writable, each at its own path.
  std::vector<std::string> read_only_binds;
  std::vector<std::string> variables;  // NAME or NAME=VALUE.
  std::vector<std::string> published;  // [[ADDRESS:]HOST_PORT:]PORT.
  std::optional<uint64_t> scratch_bytes;
  bool trusted = false;
  bool host_network = false;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_OPTIONS_H_
