#include "app/version.h"

#include "app/level_zero/optional_backends.h"
#include "platform/dynamic_library.h"

namespace gpukit {

std::string VersionText() {
  std::string text = "gpukit " + std::string(kVersion);
  if (!DynamicLibrary::Supported()) text += " (static: no NVML, Sysman or PCP agent)";
  if (!OptionalFeatures().empty()) text += " (with " + std::string(OptionalFeatures()) + ")";
  return text + "\n";
}

}  // namespace gpukit
