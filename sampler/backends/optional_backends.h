// What --config=level_zero adds. A binary links one of two definitions.

#ifndef GPUKIT_SAMPLER_BACKENDS_OPTIONAL_BACKENDS_H_
#define GPUKIT_SAMPLER_BACKENDS_OPTIONAL_BACKENDS_H_

#include <string>
#include <string_view>

#include "sampler/collector.h"

namespace gpukit {

// May change the environment, so only main calls it, before any thread starts.
void PrepareOptionalBackends();

void AddOptionalBackends(const std::string& root, Backends& backends);

// For --version; empty if there is none.
std::string_view OptionalFeatures();

}  // namespace gpukit

#endif  // GPUKIT_SAMPLER_BACKENDS_OPTIONAL_BACKENDS_H_
