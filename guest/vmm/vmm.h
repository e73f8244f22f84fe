// Starts an unpatched QEMU so that the driver's pages reach its guest, and the guest's the driver.

#ifndef GPUKIT_GUEST_VMM_VMM_H_
#define GPUKIT_GUEST_VMM_VMM_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace gpukit::vmm {

struct Options {
  std::string broker;  // A tenant's socket.
  uint64_t ram_bytes = 0;
  uint64_t window_bytes = 0;
  std::vector<std::string> command;
};

// Adds the guest's RAM and window to the command, and becomes it. Returns only if that fails.
absl::Status Exec(const Options& options);

// The shared object made of helper.cc.
std::string_view HelperLibrary();

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_VMM_H_
