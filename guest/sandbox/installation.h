// Finds what a program needs beside the system's folders.

#ifndef GPUKIT_GUEST_SANDBOX_INSTALLATION_H_
#define GPUKIT_GUEST_SANDBOX_INSTALLATION_H_

#include <string>
#include <string_view>
#include <vector>

namespace gpukit::sandbox {

// As a shell would. Empty if there is none.
std::string FindProgram(const std::string& name, std::string_view search_path);

// The paths may have links in them, or lead nowhere.
struct Installation {
  std::vector<std::string> own;        // Its files, and the environments that they lie in.
  std::vector<std::string> libraries;  // Folders where the loader or a shell may look.
};

// Of the program, its interpreters, and the environments that this process's variables name.
Installation FindInstallation(const std::string& program, std::string_view search_path);

// What a script that starts so is run with: a path, and the name that `env` is then to look up.
std::vector<std::string> InterpretersOf(std::string_view start);

// The folder of the Python that made a virtual environment, from its pyvenv.cfg.
std::string BaseOfEnvironment(std::string_view configuration);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_INSTALLATION_H_
