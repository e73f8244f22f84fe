#ifndef GPUKIT_GUEST_SANDBOX_NODES_H_
#define GPUKIT_GUEST_SANDBOX_NODES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "broker/client/client.h"
#include "guest/sandbox/proc_text.h"
#include "hal/rm/node.h"
#include "platform/file.h"

namespace gpukit::sandbox {

inline constexpr uint32_t kNvidiaMajor = 195;

// It is dynamic. Programs compare their node with /proc/devices, which in a container is the
// host's.
inline uint32_t UvmMajor() {
  static const uint32_t kMajor =
      MajorInDevices(Directory("/proc").Read("devices").text, "nvidia-uvm").value_or(511);
  return kMajor;
}

struct DeviceNode {
  std::string name;  // In /dev.
  rm::Node node;
  uint32_t major;
  uint32_t minor;
};

inline std::vector<DeviceNode> GrantedNodes(const broker::Welcome& welcome) {
  using enum rm::Node::Kind;
  std::vector<DeviceNode> nodes = {{"nvidiactl", {kControl}, kNvidiaMajor, 255},
                                   {"nvidia-uvm", {kUvm}, UvmMajor(), 0}};
  for (const rm::GpuInfo& gpu : welcome.gpus) {
    nodes.push_back(
        {"nvidia" + std::to_string(gpu.minor), {kGpu, gpu.minor}, kNvidiaMajor, gpu.minor});
  }
  return nodes;
}

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_NODES_H_
