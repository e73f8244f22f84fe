// The names of containers and their pods, from the files of the kubelet and the runtimes.

#ifndef GPUKIT_HAL_LINUX_CONTAINER_NAMES_H_
#define GPUKIT_HAL_LINUX_CONTAINER_NAMES_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "hal/report.h"
#include "platform/mutex.h"

namespace gpukit {

// Thread-safe.
class ContainerNames {
 public:
  explicit ContainerNames(std::string root) : root_(std::move(root)) {}

  // `id` is 64 hexadecimal digits. Empty if no readable file names the container.
  Workload Find(const std::string& id);

 private:
  struct Known {
    Workload workload;
    int64_t until_ns = 0;
  };

  const std::string root_;
  Mutex mutex_;
  std::map<std::string, Known> known_ GUARDED_BY(mutex_);
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_CONTAINER_NAMES_H_
