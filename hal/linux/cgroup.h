// What the names of a process's cgroups tell about it. All functions take any bytes.

#ifndef GPUKIT_HAL_LINUX_CGROUP_H_
#define GPUKIT_HAL_LINUX_CGROUP_H_

#include <string>
#include <string_view>

namespace gpukit {

// Each is empty if unknown.
struct Cgroups {
  std::string path;
  std::string container_id;
  std::string pod_id;
  std::string slurm_job;  // The path of the job's cgroup, which may be in another hierarchy.
};

// From /proc/PID/cgroup.
Cgroups ParseCgroups(std::string_view text);

// The job's id for "job_ID", the name itself for a SLUID, and otherwise empty.
std::string_view SlurmJobNamed(std::string_view folder);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_CGROUP_H_
