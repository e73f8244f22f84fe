// The launcher's part in pinning a program's own pages. preload/lending.h says how it goes.

#ifndef GPUKIT_GUEST_SANDBOX_PINNING_H_
#define GPUKIT_GUEST_SANDBOX_PINNING_H_

#include <string_view>

#include "broker/client/client.h"
#include "guest/sandbox/trap.h"

namespace gpukit::sandbox {

// The preloaded library, and where the sandbox has it.
std::string_view PinLibrary();
inline constexpr char kPinLibraryPath[] = "/proc/driver/gpukit/pin.so";

// As Caller::Lend, for a trapped ioctl.
int BorrowPages(const Trap& trap, const gpukit_range& range, broker::LentPages& pages);

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PINNING_H_
