// Replays whole traces, and says what came out differently.

#ifndef GPUKIT_BROKER_TRACE_COMPARE_H_
#define GPUKIT_BROKER_TRACE_COMPARE_H_

#include <cstddef>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "broker/client/client.h"
#include "broker/trace/event.h"
#include "hal/rm/abi/abi.h"

namespace gpukit::trace {

struct Findings {
  std::string text;  // Lines to print, the last of them a summary.
  // A call that could not be made counts, unless it failed in the trace too.
  size_t differences = 0;
  absl::Status broken;  // Why the trace was not read to its end.
};

// Compares each call's result and status with the recorded ones.
Findings Replay(const rm::Abi& abi, std::span<const Event> events, broker::Device& device);

// Compares whole replies. One run ends before the other starts, so that neither sees the other's
// memory in use.
Findings Diff(const rm::Abi& abi, std::span<const Event> events, broker::Device& direct,
              broker::Device& brokered);

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_COMPARE_H_
