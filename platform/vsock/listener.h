#ifndef GPUKIT_PLATFORM_VSOCK_LISTENER_H_
#define GPUKIT_PLATFORM_VSOCK_LISTENER_H_

#include <cstdint>
#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "platform/file.h"

namespace gpukit {

struct VsockConnection {
  Descriptor socket;
  uint32_t cid = 0;  // The peer's. The kernel vouches for it.
};

// A listening AF_VSOCK port, which every virtual machine on the kernel's own vsock can reach.
class VsockListener {
 public:
  static absl::StatusOr<std::unique_ptr<VsockListener>> Create(uint32_t port);

  int fd() const { return socket_.get(); }
  uint32_t port() const { return port_; }

  // Does not wait. The connection blocks.
  VsockConnection Accept() const;

 private:
  VsockListener(Descriptor socket, uint32_t port) : socket_(std::move(socket)), port_(port) {}

  Descriptor socket_;
  uint32_t port_;
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_VSOCK_LISTENER_H_
