// The payloads of version 2. A chain is a key, which holds a whole snapshot, and the changes that
// follow it, all in one compressed stream. docs/reference/files.md is the reference.

#ifndef GPUKIT_EXPORTERS_RECORDING_CHAIN_H_
#define GPUKIT_EXPORTERS_RECORDING_CHAIN_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "exporters/recording/change.h"
#include "exporters/recording/compression.h"
#include "policy/snapshot.h"

namespace gpukit::recording {

// The most frames of a chain that a reader takes, and how many are written.
inline constexpr size_t kLongestChain = 256;
inline constexpr size_t kChainLength = 60;

// Whether `payload` can be decoded only after the frames before it.
bool IsChange(std::string_view payload);

// The payload of version 1. ResourceExhausted is a snapshot past the limits.
absl::StatusOr<std::string> PlainPayload(const Snapshot& snapshot);

class ChainEncoder {
 public:
  // The payload of the next frame. Fails as PlainPayload does.
  absl::StatusOr<std::string> Encode(const Snapshot& snapshot);

  // Makes the next frame a key. Call it if a frame has not reached the file.
  void Restart() { finder_.reset(); }

 private:
  std::optional<ChangeFinder> finder_;
  Compressor compressor_;
  size_t length_ = 0;
  std::string link_;  // The checksum of the last frame.
};

class ChainDecoder {
 public:
  // Takes any bytes as the payload of the next frame, of any version. Null if they are unsound, or
  // a change to a snapshot that is not at hand. The snapshot lasts until the next call.
  const Snapshot* Decode(const std::string& payload);

  // Says that a frame is missing.
  void Break() { length_ = 0; }

 private:
  std::optional<Snapshot> plain_;
  ChangingSnapshot current_;
  Decompressor decompressor_;
  std::string message_;
  size_t length_ = 0;
  std::string link_;
};

}  // namespace gpukit::recording

#endif  // GPUKIT_EXPORTERS_RECORDING_CHAIN_H_
