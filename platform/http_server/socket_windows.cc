#include <winsock2.h>

#include <algorithm>
#include <system_error>

#include "platform/http_server/socket.h"

namespace gpukit::net {
namespace {

void Enable(Socket socket, int level, int option) {
  const BOOL on = TRUE;
  setsockopt(socket, level, option, reinterpret_cast<const char*>(&on), sizeof(on));
}

void NeverBlock(Socket socket) {
  u_long on = 1;
  ioctlsocket(socket, FIONBIO, &on);
}

int Length(size_t size) { return static_cast<int>(std::min<size_t>(size, 1 << 16)); }

std::optional<size_t> Moved(int result) {
  if (result > 0) return result;
  if (result < 0 && WSAGetLastError() == WSAEWOULDBLOCK) return 0;
  return std::nullopt;
}

}  // namespace

// Here SO_REUSEADDR would let anybody take the port over.
void PrepareListener(Socket listener) {
  Enable(listener, SOL_SOCKET, SO_EXCLUSIVEADDRUSE);
  NeverBlock(listener);
}

std::string LastError() {
  const int error = WSAGetLastError();
  return error == 0 ? "the port is in use or not allowed" : std::system_category().message(error);
}

bool Await(Socket socket, Direction direction, std::chrono::milliseconds timeout) {
  WSAPOLLFD wanted = {.fd = socket};
  wanted.events = direction == Direction::kRead ? POLLRDNORM : POLLWRNORM;
  // A shutdown need not end WSAPoll, so callers get to look again soon.
  return WSAPoll(&wanted, 1, static_cast<int>(std::min<int64_t>(timeout.count(), 100))) > 0;
}

std::optional<Socket> Accept(Socket listener) {
  const SOCKET socket = accept(listener, nullptr, nullptr);
  if (socket == INVALID_SOCKET) return std::nullopt;
  NeverBlock(socket);
  Enable(socket, IPPROTO_TCP, TCP_NODELAY);
  return socket;
}

std::optional<size_t> Receive(Socket socket, std::span<char> buffer) {
  return Moved(recv(socket, buffer.data(), Length(buffer.size()), 0));
}

std::optional<size_t> Send(Socket socket, std::string_view data) {
  return Moved(send(socket, data.data(), Length(data.size()), 0));
}

void EndSending(Socket socket) { shutdown(socket, SD_SEND); }
void Interrupt(Socket socket) { shutdown(socket, SD_BOTH); }
void Close(Socket socket) { closesocket(socket); }

}  // namespace gpukit::net
