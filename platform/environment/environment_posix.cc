#include <cstdlib>

#include "platform/environment/environment.h"

namespace gpukit {

void SetEnvironmentDefault(const char* name, const char* value) {
  setenv(name, value, /*replace=*/0);
}

}  // namespace gpukit
