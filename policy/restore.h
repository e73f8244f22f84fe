// What the readers of recordings and of JSON share: a snapshot that another process wrote, maybe
// of a later release, is brought back to what exporters may rely on. Thread-safe.

#ifndef GPUKIT_POLICY_RESTORE_H_
#define GPUKIT_POLICY_RESTORE_H_

#include <cstddef>
#include <optional>
#include <string_view>

#include "policy/snapshot.h"

namespace gpukit {

inline constexpr size_t kMostRestoredGpus = 1024;

// Fresh if there is a number, else seeded. A number that no metric can have, or a source that
// this release cannot name, makes it unavailable.
Value RestoreValue(std::optional<double> number, std::string_view source);

// Adds `process` to `gpu`, or, if its source is unknown, says so in `processes_reason`.
void RestoreProcess(Process process, std::string_view source, Gpu& gpu);

// An unknown name is the state that promises least.
DeviceState RestoreDeviceState(std::string_view name);
BackendStatus::State RestoreBackendState(std::string_view name);

// Whether the GPUs' indexes rise, from 0 or more.
bool HasSoundIndexes(const Snapshot& snapshot);

}  // namespace gpukit

#endif  // GPUKIT_POLICY_RESTORE_H_
