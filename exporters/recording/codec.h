// A snapshot as the bytes of snapshot.proto, and back. Thread-safe.

#ifndef GPUKIT_EXPORTERS_RECORDING_CODEC_H_
#define GPUKIT_EXPORTERS_RECORDING_CODEC_H_

#include <cstddef>
#include <optional>
#include <string>

#include "policy/snapshot.h"

namespace gpukit::recording {

std::string Encode(const Snapshot& snapshot);

// A process, an engine, a value and the like may take two bytes of a payload, and hundreds in
// memory. So a payload with more of them is not decoded.
inline constexpr size_t kMostEntries = 250'000;
bool HasFewEntries(const std::string& payload);

// Takes any bytes. Leaves out the metrics and fields that only a later release knows.
std::optional<Snapshot> Decode(const std::string& payload);

}  // namespace gpukit::recording

#endif  // GPUKIT_EXPORTERS_RECORDING_CODEC_H_
