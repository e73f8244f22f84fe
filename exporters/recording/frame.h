// The bytes of a recording: a header line, then frames. docs/reference/files.md is the reference.
//
// A frame is a zero, a body without any zero, and a zero. So a reader finds the next frame from
// any offset, needs no index, and cannot mistake part of a payload for a frame.

#ifndef GPUKIT_EXPORTERS_RECORDING_FRAME_H_
#define GPUKIT_EXPORTERS_RECORDING_FRAME_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace gpukit::recording {

inline constexpr std::string_view kHeader = "\x89gpukit recording 2\n";
inline constexpr std::string_view kHeaderOfVersion1 = "\x89gpukit recording 1\n";

inline bool IsHeader(std::string_view bytes) {
  return bytes == kHeader || bytes == kHeaderOfVersion1;
}

inline constexpr size_t kMaxBodyBytes = 8 << 20;

// Judges the start of a file: at least kHeader.size() bytes, or all that it has. A part of the
// header, even none of it, is a recording that was cut short.
absl::Status CheckHeader(std::string_view start, std::string_view path);

// CRC-32C, as four bytes.
std::string Checksum(std::string_view payload);

// The payload and its checksum, with the zeros encoded away.
std::string ToBody(std::string payload);

// Takes any bytes. Nullopt if they are torn or damaged.
std::optional<std::string> FromBody(std::string_view body);

}  // namespace gpukit::recording

#endif  // GPUKIT_EXPORTERS_RECORDING_FRAME_H_
