#include <mach-o/dyld.h>

#include "platform/installing/installing.h"

namespace gpukit::installing {

std::string OwnPath() {
  uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  return path.substr(0, path.find('\0'));
}

}  // namespace gpukit::installing
