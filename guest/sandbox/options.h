#ifndef GPUKIT_GUEST_SANDBOX_OPTIONS_H_
#define GPUKIT_GUEST_SANDBOX_OPTIONS_H_

#include <string>
#include <vector>

namespace gpukit::sandbox {

struct Options {
  std::vector<std::string> command;  // Not empty. The program is looked up as by a shell.
  std::vector<std::string> binds;    // Writable, each at its own path.
  bool host_network = false;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_OPTIONS_H_
