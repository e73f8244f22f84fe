// The GPUs that the kubelet has given to containers, from its PodResources service.

#ifndef GPUKIT_HAL_SCHEDULER_KUBELET_H_
#define GPUKIT_HAL_SCHEDULER_KUBELET_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/report.h"

namespace gpukit {

// Asks the kubelet below `root`, for up to two seconds. NotFound if there is none.
absl::StatusOr<std::vector<Claim>> ListKubeletClaims(const std::string& root);

// From its serialized reply, which may be any bytes. Claims of devices other than GPUs are among
// them, and match none.
absl::StatusOr<std::vector<Claim>> ClaimsInPodList(const std::string& root,
                                                   const std::string& reply);

}  // namespace gpukit

#endif  // GPUKIT_HAL_SCHEDULER_KUBELET_H_
