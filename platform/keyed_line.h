#ifndef GPUKIT_PLATFORM_KEYED_LINE_H_
#define GPUKIT_PLATFORM_KEYED_LINE_H_

#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace gpukit {

// The rest of the first line that starts with `key`, as in the files of /proc; else empty.
inline std::string_view ValueOf(std::string_view text, std::string_view key) {
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    if (absl::ConsumePrefix(&line, key)) return absl::StripAsciiWhitespace(line);
  }
  return {};
}

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_KEYED_LINE_H_
