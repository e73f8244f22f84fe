#include "guest/sandbox/destinations.h"

#include <fcntl.h>
#include <linux/netlink.h>
#include <linux/openat2.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "guest/sandbox/proc_text.h"
#include "guest/sandbox/processes.h"

namespace gpukit::sandbox {
namespace {

constexpr size_t kPathOffset = offsetof(sockaddr_un, sun_path);

template <typename T>
T Front(std::string_view bytes) {
  T value = {};
  std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof(value)));
  return value;
}

bool HasAttribute(std::string_view attributes, uint16_t type, std::string_view value) {
  while (attributes.size() >= NLA_HDRLEN) {
    const auto header = Front<nlattr>(attributes);
    if (header.nla_type == type)
      return attributes.substr(NLA_HDRLEN, header.nla_len - NLA_HDRLEN) == value;
    attributes.remove_prefix(std::min<size_t>(attributes.size(), NLA_ALIGN(header.nla_len)));
  }
  return false;
}

// The inodes of the Unix sockets with that attribute. Sockets of each type can have the same name,
// and those that a listener has accepted have the listener's.
std::vector<uint32_t> SocketsWith(const Descriptor& diagnostics, uint16_t type,
                                  std::string_view value) {
  struct {
    nlmsghdr header;
    unix_diag_req body;
  } request = {{sizeof(request), SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST | NLM_F_DUMP},
               {.sdiag_family = AF_UNIX,
                .udiag_states = ~0U,
                .udiag_show = UDIAG_SHOW_NAME | UDIAG_SHOW_VFS}};
  std::vector<uint32_t> inodes;
  if (send(diagnostics.get(), &request, sizeof(request), 0) < 0) return {};
  std::string buffer(32 << 10, '\0');
  while (true) {
    const ssize_t size = recv(diagnostics.get(), buffer.data(), buffer.size(), 0);
    if (size <= 0) return {};
    for (std::string_view rest(buffer.data(), size); !rest.empty();) {
      const auto header = Front<nlmsghdr>(rest);
      if (header.nlmsg_type != SOCK_DIAG_BY_FAMILY) return inodes;
      const std::string_view body = rest.substr(NLMSG_HDRLEN, header.nlmsg_len - NLMSG_HDRLEN);
      const uint32_t inode = Front<unix_diag_msg>(body).udiag_ino;  // 0 until it is accepted.
      if (inode != 0 && HasAttribute(body.substr(sizeof(unix_diag_msg)), type, value)) {
        inodes.push_back(inode);
      }
      rest.remove_prefix(std::min<size_t>(rest.size(), NLMSG_ALIGN(header.nlmsg_len)));
    }
  }
}

}  // namespace

int Destinations::Find(const Trap& trap, const Descriptor& socket, uint64_t address, uint64_t size,
                       Destination& destination) {
  int domain = 0;
  socklen_t domain_size = sizeof(domain);
  if (getsockopt(socket.get(), SOL_SOCKET, SO_DOMAIN, &domain, &domain_size) != 0) return -errno;
  if (size > sizeof(destination.address)) return -EINVAL;
  destination.size = static_cast<socklen_t>(size);
  auto* const bytes = reinterpret_cast<uint8_t*>(&destination.address);
  if (size == 0) return 0;
  if (!trap.Read(address, {bytes, size})) return -EFAULT;
  const std::string_view given(reinterpret_cast<const char*>(bytes), size);

  if (domain == AF_INET || domain == AF_INET6) return 0;
  if (domain == AF_NETLINK) {
    // With an address, the kernel would go by the launcher's capabilities. Without, it goes by
    // those of who made the socket, and takes the message itself.
    destination.size = 0;
    const auto to = Front<sockaddr_nl>(given);
    return to.nl_pid == 0 && to.nl_groups == 0 ? 0 : -EACCES;
  }
  if (domain != AF_UNIX) return -EACCES;
  if (destination.address.ss_family == AF_UNSPEC) return 0;  // Ends a datagram socket's connection.
  if (destination.address.ss_family != AF_UNIX || size <= kPathOffset ||
      size > sizeof(sockaddr_un)) {
    return -EINVAL;
  }
  const std::string_view name = given.substr(kPathOffset);
  if (name[0] != '\0')
    return FindFile(trap, std::string(name.substr(0, name.find('\0'))), destination);
  return !sandbox_ || !sandbox_->host_network || GuestHas(*sandbox_, UNIX_DIAG_NAME, name)
             ? 0
             : -ECONNREFUSED;
}

int Destinations::FindFile(const Trap& trap, std::string path, Destination& destination) {
  const Directory process(trap.ProcPath(""));
  if (!path.starts_with('/')) {
    path = absl::StrCat(absl::StripPrefix(process.ReadLink("cwd"), process.ReadLink("root")), "/",
                        path);
  }
  const Directory root = process.Open("root");
  const open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT};
  destination.file = Descriptor(
      static_cast<int>(syscall(__NR_openat2, root.fd(), path.c_str(), &how, sizeof(how))));
  const int file = destination.file.get();
  struct stat status = {};
  if (file < 0) return -destination.file.error();
  if (fstat(file, &status) != 0) return -errno;
  if (sandbox_ && status.st_dev != sandbox_->private_disk) {
    const std::optional<dev_t> disk =
        DeviceInMountinfo(Directory("/proc/self/fdinfo").Read(absl::StrCat(file)).text,
                          process.Read("mountinfo", 16 << 20).text);
    if (!disk) return -EACCES;
    const unix_diag_vfs own = {static_cast<uint32_t>(status.st_ino),
                               major(*disk) << 20 | minor(*disk)};
    if (!GuestHas(*sandbox_, UNIX_DIAG_VFS, {reinterpret_cast<const char*>(&own), sizeof(own)}))
      return -EACCES;
  }
  sockaddr_un by_descriptor = {.sun_family = AF_UNIX};
  absl::StrCat("/proc/self/fd/", file)
      .copy(by_descriptor.sun_path, sizeof(by_descriptor.sun_path) - 1);
  destination.size = sizeof(by_descriptor);
  std::memcpy(&destination.address, &by_descriptor, sizeof(by_descriptor));
  return 0;
}

bool Destinations::GuestHas(const Sandbox& sandbox, uint16_t type, std::string_view value) {
  MutexLock lock(mutex_);
  std::vector<uint32_t> inodes = SocketsWith(sandbox.diagnostics, type, value);
  lock.unlock();
  if (inodes.empty() || !sandbox.host_network) return !inodes.empty();
  // The list then has the host's sockets too, and none of those may have the name.
  return processes_.AnyDescriptor([&](pid_t process, int fd) {
    struct stat status = {};
    if (stat(absl::StrCat("/proc/", process, "/fd/", fd).c_str(), &status) == 0 &&
        S_ISSOCK(status.st_mode)) {
      std::erase(inodes, status.st_ino);
    }
    return inodes.empty();
  });
}

}  // namespace gpukit::sandbox
