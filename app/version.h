#ifndef GPUKIT_APP_VERSION_H_
#define GPUKIT_APP_VERSION_H_

#include <string>
#include <string_view>

namespace gpukit {

inline constexpr std::string_view kVersion = "0.1.0";

// Two lines: the release with its commit, and what this build has or lacks.
std::string VersionText();

}  // namespace gpukit

#endif  // GPUKIT_APP_VERSION_H_
