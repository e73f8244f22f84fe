#include "platform/unix_socket/unix_socket.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/time.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>

#include "absl/strings/str_cat.h"

namespace gpukit {
namespace {

// 0 is no limit.
void LimitSending(int socket, int millis) {
  const timeval limit = {millis / 1000, millis % 1000 * 1000L};
  setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
}

// Bytes and descriptors, as sendmsg and recvmsg take them.
struct Parcel {
  Parcel(void* bytes, size_t size) : data{bytes, size} {
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = control;
    message.msg_controllen = sizeof(control);
  }
  Parcel(const Parcel&) = delete;

  iovec data;
  alignas(cmsghdr) char control[CMSG_SPACE(kMostDescriptors * sizeof(int))] = {};
  msghdr message = {};
};

ssize_t SendSome(int socket, std::span<const uint8_t> bytes, std::span<const int> descriptors) {
  if (descriptors.empty()) return send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  Parcel parcel(const_cast<uint8_t*>(bytes.data()), bytes.size());
  cmsghdr* const header = CMSG_FIRSTHDR(&parcel.message);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  header->cmsg_len = CMSG_LEN(descriptors.size_bytes());
  std::memcpy(CMSG_DATA(header), descriptors.data(), descriptors.size_bytes());
  parcel.message.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
  return sendmsg(socket, &parcel.message, MSG_NOSIGNAL);
}

ssize_t ReceiveSome(int socket, std::span<uint8_t> bytes, std::vector<Descriptor>* received) {
  if (received == nullptr || !received->empty()) return recv(socket, bytes.data(), bytes.size(), 0);
  Parcel parcel(bytes.data(), bytes.size());
  const ssize_t size = recvmsg(socket, &parcel.message, MSG_CMSG_CLOEXEC);
  const cmsghdr* const header = size > 0 ? CMSG_FIRSTHDR(&parcel.message) : nullptr;
  if (header == nullptr || header->cmsg_type != SCM_RIGHTS) return size;
  for (size_t at = 0; CMSG_LEN(at) < header->cmsg_len; at += sizeof(int)) {
    int fd = -1;
    std::memcpy(&fd, CMSG_DATA(header) + at, sizeof(fd));
    received->emplace_back(fd);
  }
  return size;
}

}  // namespace

int MillisUntil(Deadline deadline) {
  if (!deadline) return -1;
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(*deadline - std::chrono::steady_clock::now());
  return static_cast<int>(std::clamp<int64_t>(left.count(), 0, INT_MAX));
}

absl::StatusOr<sockaddr_un> UnixAddress(const std::string& path) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  if (path.empty() || path.find('\0') != std::string::npos) {
    return absl::InvalidArgumentError(absl::StrCat("'", path, "' is not a path"));
  }
  if (path.size() >= sizeof(address.sun_path)) {
    return absl::InvalidArgumentError(absl::StrCat(path, " is too long for a socket: ", path.size(),
                                                   " bytes, of at most ",
                                                   sizeof(address.sun_path) - 1));
  }
  path.copy(address.sun_path, path.size());
  return address;
}

absl::StatusOr<Descriptor> ConnectUnix(const std::string& path, Deadline deadline) {
  const absl::StatusOr<sockaddr_un> address = UnixAddress(path);
  if (!address.ok()) return address.status();
  Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  int error = connection.get() < 0 ? connection.error() : EINTR;
  while (error == EINTR) {
    // This also bounds the wait for room in the listener's queue.
    if (deadline) LimitSending(connection.get(), std::max(MillisUntil(deadline), 1));
    const auto* name = reinterpret_cast<const sockaddr*>(&*address);
    error = connect(connection.get(), name, sizeof(*address)) == 0 ? 0 : errno;
  }
  if (error != 0) {
    return absl::UnavailableError(absl::StrCat("cannot connect to ", path, ": ",
                                               ErrorText(error == EAGAIN ? ETIMEDOUT : error)));
  }
  LimitSending(connection.get(), 0);
  return connection;
}

int SendAll(int socket, std::span<const uint8_t> bytes, std::span<const int> descriptors,
            Deadline deadline) {
  if (descriptors.size() > kMostDescriptors) return EINVAL;
  while (!bytes.empty()) {
    if (deadline) LimitSending(socket, std::max(MillisUntil(deadline), 1));
    const ssize_t sent = SendSome(socket, bytes, descriptors);
    if (sent >= 0) {
      descriptors = {};
      bytes = bytes.subspan(static_cast<size_t>(sent));
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

size_t ReceiveAny(int socket, std::span<uint8_t> room, std::vector<Descriptor>* received) {
  while (true) {
    const ssize_t count = ReceiveSome(socket, room, received);
    if (count >= 0 || errno != EINTR) return std::max<ssize_t>(count, 0);
  }
}

int ReceiveAll(int socket, void* data, size_t size, Deadline deadline,
               std::vector<Descriptor>* received) {
  std::span bytes(static_cast<uint8_t*>(data), size);
  while (!bytes.empty()) {
    if (deadline) {
      pollfd readable = {.fd = socket, .events = POLLIN};
      const int ready = poll(&readable, 1, MillisUntil(deadline));
      if (ready == 0) return ETIMEDOUT;
      if (ready < 0 && errno == EINTR) continue;
    }
    const ssize_t count = ReceiveSome(socket, bytes, received);
    if (count == 0) return ECONNRESET;
    if (count > 0) {
      bytes = bytes.subspan(static_cast<size_t>(count));
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

}  // namespace gpukit
