// A device file that the guest has opened.

#ifndef GPUKIT_GUEST_SANDBOX_OPEN_FILE_H_
#define GPUKIT_GUEST_SANDBOX_OPEN_FILE_H_

#include <memory>
#include <utility>

#include "broker/client/client.h"
#include "guest/sandbox/nodes.h"

namespace gpukit::sandbox {

// It is closed in the broker with its last reference. A call in flight holds one, as in the kernel.
struct OpenFile {
  OpenFile(std::shared_ptr<broker::Device> its_device, int its_number, const DeviceNode& its_node)
      : device(std::move(its_device)), number(its_number), node(its_node) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { device->Close(number); }

  bool is_uvm() const { return node.node.kind == rm::Node::Kind::kUvm; }

  const std::shared_ptr<broker::Device> device;  // The connection on which it was opened.
  const int number;                              // The device's.
  const DeviceNode& node;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_OPEN_FILE_H_
