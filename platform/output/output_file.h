// The file that --output names.

#ifndef GPUKIT_PLATFORM_OUTPUT_OUTPUT_FILE_H_
#define GPUKIT_PLATFORM_OUTPUT_OUTPUT_FILE_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace gpukit {

// Tells before long work whether WriteOutputFile could write. Leaves what is at `path` as it is.
absl::Status CheckWritable(const std::string& path);

// Replaces the file's contents. Errors name the file, and are never InvalidArgument.
absl::Status WriteOutputFile(const std::string& path, std::string_view data);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_OUTPUT_OUTPUT_FILE_H_
