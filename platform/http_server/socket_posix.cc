#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "platform/http_server/socket.h"

namespace gpukit::net {
namespace {

int Native(Socket socket) { return static_cast<int>(socket); }

void Enable(int fd, int level, int option) {
  const int on = 1;
  setsockopt(fd, level, option, &on, sizeof(on));
}

std::optional<size_t> Moved(ssize_t result) {
  if (result > 0) return result;
  if (result < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  return std::nullopt;
}

}  // namespace

void PrepareListener(Socket listener) {
  Enable(Native(listener), SOL_SOCKET, SO_REUSEADDR);
  fcntl(Native(listener), F_SETFL, O_NONBLOCK);
}

std::string LastError() { return std::generic_category().message(errno); }

bool Await(Socket socket, Direction direction, std::chrono::milliseconds timeout) {
  pollfd wanted = {.fd = Native(socket)};
  wanted.events = direction == Direction::kRead ? POLLIN : POLLOUT;
  return poll(&wanted, 1, static_cast<int>(timeout.count())) > 0;
}

std::optional<Socket> Accept(Socket listener) {
  const int fd = accept(Native(listener), nullptr, nullptr);
  if (fd < 0) return std::nullopt;
  fcntl(fd, F_SETFD, FD_CLOEXEC);
  fcntl(fd, F_SETFL, O_NONBLOCK);
  Enable(fd, IPPROTO_TCP, TCP_NODELAY);
  return fd;
}

std::optional<size_t> Receive(Socket socket, std::span<char> buffer) {
  return Moved(recv(Native(socket), buffer.data(), buffer.size(), 0));
}

// httplib::Server has made the process ignore SIGPIPE.
std::optional<size_t> Send(Socket socket, std::string_view data) {
  return Moved(send(Native(socket), data.data(), data.size(), 0));
}

void EndSending(Socket socket) { shutdown(Native(socket), SHUT_WR); }
void Interrupt(Socket socket) { shutdown(Native(socket), SHUT_RDWR); }
void Close(Socket socket) { close(Native(socket)); }

}  // namespace gpukit::net
