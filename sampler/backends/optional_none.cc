#include "sampler/backends/optional_backends.h"

namespace gpukit {

void PrepareOptionalBackends() {}

void AddOptionalBackends(const std::string& /*root*/, Backends& /*backends*/) {}

std::string_view OptionalFeatures() { return ""; }

}  // namespace gpukit
