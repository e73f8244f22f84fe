#include "hal/scheduler/backends.h"

namespace gpukit {

std::vector<std::shared_ptr<Backend>> MakeSchedulerBackends(const std::string&) { return {}; }

}  // namespace gpukit
