#include "app/version.h"

#include "app/build_facts.h"
#include "platform/dynamic_library.h"
#include "sampler/backends/optional_backends.h"

namespace gpukit {

std::string VersionText() {
  constexpr char kCommit[] = GPUKIT_COMMIT;
  std::string text = "gpukit " + std::string(kVersion);
  text += kCommit[0] == '\0' ? " (commit not recorded)" : " (commit " GPUKIT_COMMIT ")";
  text += "\nFeatures: " GPUKIT_FEATURES;
  if (!DynamicLibrary::Supported()) return text + " (static: no NVML, Sysman or PCP agent)\n";
  text += ", " GPUKIT_LOADED_FEATURES;
  if (!OptionalFeatures().empty()) text += ", " + std::string(OptionalFeatures());
  return text + "\n";
}

}  // namespace gpukit
