// Runs an unpatched Firecracker or QEMU so that the driver's pages reach its guest, and the
// guest's the driver.

#ifndef GPUKIT_GUEST_VMM_VMM_H_
#define GPUKIT_GUEST_VMM_VMM_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace gpukit::vmm {

struct Options {
  std::string broker;  // A tenant's socket.
  std::optional<uint64_t> ram_bytes;
  uint64_t window_bytes = 0;
  bool pmem = false;
  std::vector<std::string> command;
};

// Returns the command's exit status.
// Where the jailer would return early, so does this, and a child carries on.
absl::StatusOr<int> Run(const Options& options);

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_VMM_H_
