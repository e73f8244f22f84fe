#include <cstdlib>

#include "platform/environment/environment.h"

namespace gpukit {

// _putenv_s changes both the C library's copy and the process's own, which other DLLs read.
void SetEnvironmentDefault(const char* name, const char* value) {
  if (std::getenv(name) == nullptr) _putenv_s(name, value);
}

}  // namespace gpukit
