#include "platform/unix_socket/listener.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit {
namespace {

constexpr int kSocketType = SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK;

absl::Status Cannot(std::string_view what, const std::string& path, std::string_view why) {
  return absl::UnavailableError(absl::StrCat("cannot ", what, " ", path, ": ", why));
}

// Between bind and listen a socket looks dead, so two processes that start at once take turns.
// Anybody can hold the lock of a folder, so the wait is short.
Descriptor LockFolderOf(const std::string& path) {
  const std::string folder = path.substr(0, path.rfind('/') + 1) + ".";
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  for (int tries = 0; tries < 50; ++tries) {
    if (flock(lock.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) break;
    usleep(2000);
  }
  return lock;
}

absl::Status RemoveDeadSocket(const std::string& path, const sockaddr_un& address) {
  struct stat info = {};
  if (lstat(path.c_str(), &info) != 0) return absl::OkStatus();
  if (!S_ISSOCK(info.st_mode)) return Cannot("listen on", path, "it exists and is not a socket");
  const Descriptor probe(socket(AF_UNIX, kSocketType, 0));
  if (probe.get() < 0) return Cannot("listen on", path, ErrorText(probe.error()));
  if (connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0 ||
      errno == EAGAIN || errno == EPROTOTYPE) {
    return Cannot("listen on", path, "it is in use");
  }
  if (errno == ECONNREFUSED && unlink(path.c_str()) == 0) return absl::OkStatus();
  return Cannot("listen on", path, ErrorText(errno));
}

}  // namespace

absl::StatusOr<std::unique_ptr<UnixListener>> UnixListener::Create(const std::string& path,
                                                                   const SocketAccess& access) {
  const absl::StatusOr<sockaddr_un> address = UnixAddress(path);
  if (!address.ok()) return address.status();
  Descriptor socket(::socket(AF_UNIX, kSocketType, 0));
  if (socket.get() < 0) return Cannot("listen on", path, ErrorText(socket.error()));

  const Descriptor lock = LockFolderOf(path);
  if (absl::Status status = RemoveDeadSocket(path, *address); !status.ok()) return status;
  const mode_t mask = umask(~access.mode & 0777);
  const auto* name = reinterpret_cast<const sockaddr*>(&*address);
  const int error = bind(socket.get(), name, sizeof(*address)) == 0 ? 0 : errno;
  umask(mask);
  if (error != 0) return Cannot("listen on", path, ErrorText(error));

  Descriptor file(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  if (file.get() < 0) return Cannot("listen on", path, ErrorText(file.error()));
  struct stat info = {};
  if (fstat(file.get(), &info) != 0 || !S_ISSOCK(info.st_mode) || info.st_nlink != 1) {
    return Cannot("listen on", path, "it was replaced");
  }
  std::unique_ptr<UnixListener> listener(
      new UnixListener(path, std::move(socket), std::move(file), access));
  if (access.owner || access.group) {
    if (absl::Status status = listener->SetOwner(access); !status.ok()) return status;
  }
  if (listen(listener->fd(), SOMAXCONN) != 0) return Cannot("listen on", path, ErrorText(errno));
  return listener;
}

UnixListener::UnixListener(std::string path, Descriptor socket, Descriptor file,
                           const SocketAccess& access)
    : path_(std::move(path)), socket_(std::move(socket)), file_(std::move(file)), access_(access) {}

UnixListener::~UnixListener() {
  if (IsAt(path_)) unlink(path_.c_str());
}

ino_t UnixListener::inode() const {
  struct stat ours = {};
  return fstat(file_.get(), &ours) == 0 ? ours.st_ino : 0;
}

bool UnixListener::IsAt(const std::string& path) const {
  struct stat ours = {};
  struct stat there = {};
  return fstat(file_.get(), &ours) == 0 && lstat(path.c_str(), &there) == 0 &&
         ours.st_dev == there.st_dev && ours.st_ino == there.st_ino;
}

absl::Status UnixListener::SetOwner(const SocketAccess& access) const {
  if (fchownat(file_.get(), "", access.owner.value_or(geteuid()), access.group.value_or(getegid()),
               AT_EMPTY_PATH) == 0) {
    return absl::OkStatus();
  }
  return Cannot("set the owner of", path_, ErrorText(errno));
}

absl::Status UnixListener::SetAccess(const SocketAccess& access) {
  if (access.owner != access_.owner || access.group != access_.group) {
    if (absl::Status status = SetOwner(access); !status.ok()) return status;
    access_.owner = access.owner;
    access_.group = access.group;
  }
  if (access.mode != access_.mode) {
    // fchmod takes no O_PATH descriptor.
    if (chmod(absl::StrCat("/proc/self/fd/", file_.get()).c_str(), access.mode) != 0) {
      return Cannot("set the mode of", path_, ErrorText(errno));
    }
    access_.mode = access.mode;
  }
  return absl::OkStatus();
}

Descriptor UnixListener::Accept() const {
  return Descriptor(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
}

}  // namespace gpukit
