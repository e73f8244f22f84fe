// What --config=level_zero adds. A binary links one of two definitions.

#ifndef GPUKIT_APP_LEVEL_ZERO_OPTIONAL_BACKENDS_H_
#define GPUKIT_APP_LEVEL_ZERO_OPTIONAL_BACKENDS_H_

#include <string>
#include <string_view>

#include "app/sampling/collector.h"

namespace gpukit {

// May change the environment, so only main calls it, before any thread starts.
void PrepareOptionalBackends();

void AddOptionalBackends(const std::string& root, Backends& backends);

// For --version; empty if there is none.
std::string_view OptionalFeatures();

}  // namespace gpukit

#endif  // GPUKIT_APP_LEVEL_ZERO_OPTIONAL_BACKENDS_H_
