#ifndef GPUKIT_GUEST_VMM_FIRECRACKER_H_
#define GPUKIT_GUEST_VMM_FIRECRACKER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "guest/vmm/boot.h"
#include "guest/vmm/vmm.h"

namespace gpukit::vmm {

// Whether it runs Firecracker or its jailer, also behind a program such as `ip netns exec`.
bool RunsFirecracker(const std::vector<std::string>& command);

// The command stays as it is, and no file is put in the jail: all is done at Firecracker's own
// system calls. This follows the source of 1.14 to 1.17.
absl::StatusOr<std::unique_ptr<Boot>> PrepareFirecracker(const Options& options);

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_FIRECRACKER_H_
