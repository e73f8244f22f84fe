#ifndef GPUKIT_GUEST_VMM_QEMU_H_
#define GPUKIT_GUEST_VMM_QEMU_H_

#include <memory>

#include "absl/status/statusor.h"
#include "guest/vmm/boot.h"
#include "guest/vmm/vmm.h"

namespace gpukit::vmm {

// Adds the guest's RAM and window to the command, as files that QEMU inherits.
absl::StatusOr<std::unique_ptr<Boot>> PrepareQemu(const Options& options);

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_QEMU_H_
