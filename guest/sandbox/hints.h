// Says what a program that has failed may have been missing.

#ifndef GPUKIT_GUEST_SANDBOX_HINTS_H_
#define GPUKIT_GUEST_SANDBOX_HINTS_H_

#include <span>
#include <string>

#include "guest/sandbox/broker_link.h"
#include "guest/sandbox/view.h"

namespace gpukit::sandbox {

// One line, or none if the sandbox has hidden nothing that these name. `misses` are the latest
// first.
std::string HintAfterFailure(const View& view, std::span<const std::string> command,
                             std::span<const Miss> misses);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_HINTS_H_
