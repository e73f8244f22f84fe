#include "platform/unix_socket/notify.h"

#include <sys/socket.h>

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "platform/file.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit {

void NotifyReady() {
  constexpr std::string_view kReady = "READY=1";
  const char* const path = std::getenv("NOTIFY_SOCKET");
  if (path == nullptr) return;
  absl::StatusOr<sockaddr_un> address = UnixAddress(path);
  if (!address.ok()) return;
  if (path[0] == '@') address->sun_path[0] = '\0';
  const Descriptor sender(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  sendto(sender.get(), kReady.data(), kReady.size(), MSG_NOSIGNAL,
         reinterpret_cast<const sockaddr*>(&*address),
         static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + std::strlen(path)));
}

}  // namespace gpukit
