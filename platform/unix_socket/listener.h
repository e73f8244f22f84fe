#ifndef GPUKIT_PLATFORM_UNIX_SOCKET_LISTENER_H_
#define GPUKIT_PLATFORM_UNIX_SOCKET_LISTENER_H_

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "platform/file.h"

namespace gpukit {

// Who may connect. What is unset is this process's own.
struct SocketAccess {
  mode_t mode = 0600;
  std::optional<uid_t> owner;
  std::optional<gid_t> group;

  bool operator==(const SocketAccess&) const = default;
};

// A listening socket and its file, which it removes at the end unless another has taken its place.
class UnixListener {
 public:
  // Replaces only a socket on which nobody listens. Changes the umask for a moment, so it is for a
  // process with one thread.
  static absl::StatusOr<std::unique_ptr<UnixListener>> Create(const std::string& path,
                                                              const SocketAccess& access);
  ~UnixListener();

  int fd() const { return socket_.get(); }

  // Of its file.
  ino_t inode() const;

  // Whether `path` leads to this socket.
  bool IsAt(const std::string& path) const;

  const SocketAccess& access() const { return access_; }
  absl::Status SetAccess(const SocketAccess& access);

  // Does not wait. The connection blocks.
  Descriptor Accept() const;

 private:
  UnixListener(std::string path, Descriptor socket, Descriptor file, const SocketAccess& access);

  absl::Status SetOwner(const SocketAccess& access) const;

  std::string path_;
  Descriptor socket_;
  // Changes go through this and not the path, where the folder's owner could put a link.
  Descriptor file_;
  SocketAccess access_;
};

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_UNIX_SOCKET_LISTENER_H_
