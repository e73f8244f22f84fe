#ifndef GPUKIT_APP_SHOW_HOSTS_H_
#define GPUKIT_APP_SHOW_HOSTS_H_

#include <chrono>
#include <cstdint>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "app/hosts/host_list.h"
#include "app/show/render.h"

namespace gpukit {

// Prints each host's snapshot, `count` times or, for 0, until a stop. A host that fails is logged
// and holds back no other's output, and makes the result an error.
absl::Status ShowHosts(std::span<const Host> hosts, std::span<const std::string> gpus,
                       RenderOptions render, int64_t count, std::chrono::nanoseconds interval);

}  // namespace gpukit

#endif  // GPUKIT_APP_SHOW_HOSTS_H_
