// A guest's own pages, mapped into the worker so that the driver can pin them.

#ifndef GPUKIT_BROKER_WORKER_GUEST_PAGES_H_
#define GPUKIT_BROKER_WORKER_GUEST_PAGES_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "broker/engine/engine.h"
#include "broker/wire/protocol.h"
#include "platform/file.h"

namespace gpukit::broker {

// Each run is a mapping of the worker's, of which Linux allows 65,530 by default.
inline constexpr size_t kMostRuns = 50000;

// Fails unless there are runs, and each is whole pages of shared memory.
absl::Status CheckRuns(std::span<const gpukit_run> runs, std::span<const Descriptor> files);

// For runs that have been checked. Empty, with errno set, on failure. The caller unmaps it.
std::span<uint8_t> MapSideBySide(std::span<const gpukit_run> runs,
                                 std::span<const Descriptor> files);

// Both, for as long as the result lives. `on_end` is called once, when the result is gone or if
// there is none. Too many runs in all are a ResourceExhausted.
absl::StatusOr<std::shared_ptr<const GuestPages>> MapRuns(std::span<const gpukit_run> runs,
                                                          std::span<const Descriptor> files,
                                                          std::function<void()> on_end);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_GUEST_PAGES_H_
