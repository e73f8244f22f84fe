#ifndef GPUKIT_PLATFORM_SIZE_H_
#define GPUKIT_PLATFORM_SIZE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpukit {

// Takes "4096", "8GiB", "1.5 gib", "8G" and "8Gi" (powers of 1024) and "8GB" (powers of 1000).
// Nullopt for anything else, and for 2^63 bytes or more.
std::optional<uint64_t> ParseSize(std::string_view text);

// Exact, in the largest unit that divides it: "8GiB", "1536MiB", "100B".
std::string FormatSize(uint64_t bytes);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_SIZE_H_
