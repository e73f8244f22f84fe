#include "guest/sandbox/connect.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <string>

#include "absl/strings/str_cat.h"
#include "guest/sandbox/linux_abi.h"
#include "platform/file.h"

namespace gpukit::sandbox {
namespace {

int Connect(const Descriptor& socket, const void* address, socklen_t size) {
  return connect(socket.get(), static_cast<const sockaddr*>(address), size) == 0 ? 0 : -errno;
}

// The file is opened first and then judged and used by its descriptor, so that the guest cannot
// swap it in between.
int ConnectToPath(const Trap& trap, const ConnectRules& rules, const Descriptor& socket,
                  std::string path) {
  if (!path.starts_with('/')) path = Directory(trap.ProcPath("")).ReadLink("cwd") + "/" + path;
  const Directory root(trap.ProcPath("root"));
  const abi::OpenHow how = {.flags = O_PATH | O_CLOEXEC, .resolve = abi::kResolveInRoot};
  const Descriptor file(
      static_cast<int>(syscall(abi::kOpenat2, root.fd(), path.c_str(), &how, sizeof(how))));
  if (file.error() != 0) return -file.error();
  struct stat status = {};
  if (fstat(file.get(), &status) != 0 ||
      std::ranges::count(rules.private_disks, status.st_dev) == 0) {
    return -EACCES;
  }
  sockaddr_un address = {.sun_family = AF_UNIX};
  absl::StrCat("/proc/self/fd/", file.get()).copy(address.sun_path, sizeof(address.sun_path) - 1);
  return Connect(socket, &address, sizeof(address));
}

}  // namespace

int ConnectFor(const Trap& trap, const ConnectRules& rules) {
  const Descriptor socket = trap.Borrow(trap.int_argument(0));
  if (socket.error() != 0) return -socket.error();

  int domain = 0;
  socklen_t domain_size = sizeof(domain);
  if (getsockopt(socket.get(), SOL_SOCKET, SO_DOMAIN, &domain, &domain_size) != 0) return -errno;
  sockaddr_storage address = {};
  const auto size = static_cast<socklen_t>(trap.argument(2));
  if (size > sizeof(address)) return -EINVAL;
  if (!trap.Read(trap.argument(1), {reinterpret_cast<uint8_t*>(&address), size})) return -EFAULT;

  if (domain == AF_INET || domain == AF_INET6) return Connect(socket, &address, size);
  // A netlink connect would be judged by the launcher's capabilities.
  if (domain != AF_UNIX) return -EACCES;

  constexpr size_t kPathOffset = offsetof(sockaddr_un, sun_path);
  if (address.ss_family != AF_UNIX || size <= kPathOffset || size > sizeof(sockaddr_un)) {
    return -EINVAL;
  }
  const char* path = reinterpret_cast<const char*>(&address) + kPathOffset;
  if (*path != '\0') return ConnectToPath(trap, rules, socket, path);
  return rules.abstract_names_are_private ? Connect(socket, &address, size) : -EACCES;
}

}  // namespace gpukit::sandbox
