#include <cstdlib>

#include "hal/level_zero/level_zero_backend.h"
#include "hal/pci.h"
#include "platform/system.h"
#include "sampler/backends/cards.h"
#include "sampler/backends/optional_backends.h"

namespace gpukit {
namespace {

// Written only before any thread starts.
bool legacy_start_prepared = false;

}  // namespace

void PrepareOptionalBackends() {
  constexpr char kVariable[] = "ZES_ENABLE_SYSMAN";
  SetEnvironmentDefault(kVariable, "1");
  const char* value = std::getenv(kVariable);
  legacy_start_prepared = value != nullptr && std::string_view(value) == "1";
}

void AddOptionalBackends(const std::string& root, Backends& backends) {
  backends.push_back(MakeLevelZeroBackend(
      {.allow_legacy_start = legacy_start_prepared, .cards = WatchCards(root, kIntelVendorId)}));
}

std::string_view OptionalFeatures() { return "Level Zero Sysman"; }

}  // namespace gpukit
