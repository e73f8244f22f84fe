#include "platform/vsock/listener.h"

#include <sys/socket.h>

#include <cerrno>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace gpukit {
namespace {

// linux/vm_sockets.h, which is younger than the oldest C library that we build for.
constexpr sa_family_t kVsockFamily = 40;
struct VsockAddress {
  sa_family_t family = kVsockFamily;
  uint16_t reserved = 0;
  uint32_t port = 0;
  uint32_t cid = UINT32_MAX;  // VMADDR_CID_ANY.
  uint32_t zero = 0;
};
static_assert(sizeof(VsockAddress) == sizeof(sockaddr));

// vsock resets a connection past this. Older C libraries' SOMAXCONN is only 128.
constexpr int kBacklog = 4096;

absl::Status Cannot(uint32_t port, int error) {
  return absl::UnavailableError(
      absl::StrCat("cannot listen on vsock port ", port, ": ", ErrorText(error),
                   error == EAFNOSUPPORT ? "; load the module vhost_vsock" : ""));
}

}  // namespace

absl::StatusOr<std::unique_ptr<VsockListener>> VsockListener::Create(uint32_t port) {
  Descriptor socket(::socket(kVsockFamily, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (socket.get() < 0) return Cannot(port, socket.error());
  const VsockAddress address = {.port = port};
  if (bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0 ||
      listen(socket.get(), kBacklog) != 0) {
    return Cannot(port, errno);
  }
  return std::unique_ptr<VsockListener>(new VsockListener(std::move(socket), port));
}

VsockConnection VsockListener::Accept() const {
  VsockAddress peer;
  socklen_t size = sizeof(peer);
  Descriptor socket(accept4(fd(), reinterpret_cast<sockaddr*>(&peer), &size, SOCK_CLOEXEC));
  return {std::move(socket), peer.cid};
}

}  // namespace gpukit
