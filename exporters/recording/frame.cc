#include "exporters/recording/frame.h"

#include <algorithm>
#include <cstdint>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"

namespace gpukit::recording {
namespace {

constexpr size_t kChecksumBytes = 4;
// Consistent Overhead Byte Stuffing: each run of bytes follows its length plus 1, and stands for
// itself and a zero. The longest run, and the last, stand for themselves alone.
constexpr size_t kLongestRun = 254;

}  // namespace

std::string Checksum(std::string_view payload) {
  const auto crc = static_cast<uint32_t>(absl::ComputeCrc32c(payload));
  std::string bytes;
  for (size_t i = 0; i < kChecksumBytes; ++i) bytes += static_cast<char>(crc >> (8 * i));
  return bytes;
}

absl::Status CheckHeader(std::string_view start, std::string_view path) {
  const std::string_view line = start.substr(0, kHeader.size());
  if (kHeader.starts_with(line) || kHeaderOfVersion1.starts_with(line)) return absl::OkStatus();
  constexpr std::string_view kMagic = kHeader.substr(0, kHeader.rfind(' ') + 1);
  if (start.starts_with(kMagic)) {
    start.remove_prefix(kMagic.size());
    const std::string_view version = start.substr(0, start.find_first_not_of("0123456789"));
    if (!version.empty() && version != "1" && version != "2") {
      return absl::UnimplementedError(absl::StrCat(path, " is a recording of format version ",
                                                   version.substr(0, 9),
                                                   "; this gpukit knows only versions 1 and 2"));
    }
  }
  return absl::FailedPreconditionError(absl::StrCat(path, " is not a gpukit recording"));
}

std::string ToBody(std::string payload) {
  payload += Checksum(payload);
  std::string body;
  for (std::string_view rest = payload;;) {
    const std::string_view window = rest.substr(0, kLongestRun);
    const size_t run = std::min(window.find('\0'), window.size());
    body += static_cast<char>(run + 1);
    body += window.substr(0, run);
    if (run == rest.size()) return body;
    rest.remove_prefix(run == kLongestRun ? run : run + 1);
  }
}

std::optional<std::string> FromBody(std::string_view body) {
  std::string payload;
  payload.reserve(body.size());
  while (!body.empty()) {
    const size_t code = static_cast<uint8_t>(body[0]);
    if (code == 0 || code > body.size()) return std::nullopt;
    payload += body.substr(1, code - 1);
    body.remove_prefix(code);
    if (code - 1 < kLongestRun && !body.empty()) payload += '\0';
  }
  // The checksum of nothing is 0, so that a few bytes of 1 would pass for an empty payload.
  if (payload.size() <= kChecksumBytes) return std::nullopt;
  const std::string checksum = payload.substr(payload.size() - kChecksumBytes);
  payload.resize(payload.size() - kChecksumBytes);
  if (checksum != Checksum(payload)) return std::nullopt;
  return payload;
}

}  // namespace gpukit::recording
