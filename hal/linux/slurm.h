// Slurm's jobs on this node, from their cgroups and processes. Slurm itself is not asked.

#ifndef GPUKIT_HAL_LINUX_SLURM_H_
#define GPUKIT_HAL_LINUX_SLURM_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/report.h"
#include "platform/file.h"

namespace gpukit {

// The id of the job whose cgroup has this path. Its SLUID, if the number cannot be found.
std::string SlurmJobId(const Directory& root, const std::string& cgroup);

// The GPUs that jobs with a running step were given, without users' names. NotFound where Slurm
// has made no cgroup; PermissionDenied if a job's processes cannot be read.
absl::StatusOr<std::vector<Claim>> ListSlurmClaims(const Directory& root);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_SLURM_H_
