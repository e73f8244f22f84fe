// Recognizes NVIDIA's nodes among the paths that the guest opens, and makes them look like devices.

#ifndef GPUKIT_GUEST_SANDBOX_NODE_PATHS_H_
#define GPUKIT_GUEST_SANDBOX_NODE_PATHS_H_

#include <sys/stat.h>
#include <sys/types.h>

#include <vector>

#include "guest/sandbox/nodes.h"
#include "guest/sandbox/trap.h"

namespace gpukit::sandbox {

// In the sandbox's /dev each node is an empty plain file. Thread-safe.
class NodePaths {
 public:
  explicit NodePaths(const broker::Welcome& welcome) : nodes_(GrantedNodes(welcome)) {}

  const DeviceNode& control() const { return nodes_.front(); }

  // The node that an open or stat call is about, or null.
  const DeviceNode* Subject(const Trap& trap) const;

  // The node whose file has that `status`, or null.
  const DeviceNode* WithStatus(const Trap& trap, const struct stat& status) const;

  static void Stat(const Trap& trap, const DeviceNode& node);

 private:
  const std::vector<DeviceNode> nodes_;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_NODE_PATHS_H_
