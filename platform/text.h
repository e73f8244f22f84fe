// Makes text from outside safe to show. All functions take any bytes and are thread-safe.

#ifndef GPUKIT_PLATFORM_TEXT_H_
#define GPUKIT_PLATFORM_TEXT_H_

#include <span>
#include <string>
#include <string_view>

namespace gpukit {

// Replaces each byte that is not part of valid UTF-8 by U+FFFD.
std::string ValidUtf8(std::string_view text);

// Spells out invalid bytes, control characters and direction marks ("\x1b", "\u202e"), so that
// the result is one line that a terminal shows and does not obey.
std::string Printable(std::string_view text);

// The name that `typed` most likely stands for. `names` is not empty.
std::string_view NearestName(std::string_view typed, std::span<const std::string> names);

// Whether `typed` is part of `name`, or a slip of the fingers away from it or its beginning.
bool Resembles(std::string_view typed, std::string_view name);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_TEXT_H_
