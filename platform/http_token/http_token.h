#ifndef GPUKIT_PLATFORM_HTTP_TOKEN_HTTP_TOKEN_H_
#define GPUKIT_PLATFORM_HTTP_TOKEN_HTTP_TOKEN_H_

#include <string>

#include "absl/status/statusor.h"

namespace gpukit {

// A bearer token: the one word of visible ASCII that the file holds. Empty if `path` is. Any error
// is an InvalidArgument that names the file, and quotes nothing of it.
absl::StatusOr<std::string> ReadHttpToken(const std::string& path);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_HTTP_TOKEN_HTTP_TOKEN_H_
