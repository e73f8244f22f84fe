#include "guest/sandbox/relay.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <array>
#include <cerrno>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace gpukit::sandbox {
namespace {

// Further ones wait. Each takes two descriptors, of the 1024 that a process may have at least.
constexpr size_t kMostConnections = 480;

bool MakeAddress(const std::string& host, uint16_t port, sockaddr_storage& address) {
  auto& four = reinterpret_cast<sockaddr_in&>(address);
  auto& six = reinterpret_cast<sockaddr_in6&>(address);
  const bool is_six = host.starts_with('[') && host.ends_with(']');
  address = {.ss_family = static_cast<sa_family_t>(is_six ? AF_INET6 : AF_INET)};
  (is_six ? six.sin6_port : four.sin_port) = htons(port);
  return is_six ? inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &six.sin6_addr) == 1
                : inet_pton(AF_INET, host.c_str(), &four.sin_addr) == 1;
}

Descriptor NewSocket(const sockaddr_storage& address) {
  return Descriptor(socket(address.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

// On the loopback a connection is made or refused at once, unless the program's queue is full.
Descriptor ConnectInside(uint16_t port) {
  for (const char* host : {"127.0.0.1", "[::1]"}) {
    sockaddr_storage address;
    MakeAddress(host, port, address);
    Descriptor inside = NewSocket(address);
    pollfd refused = {inside.get()};
    if ((connect(inside.get(), reinterpret_cast<sockaddr*>(&address), sizeof(address)) == 0 ||
         errno == EINPROGRESS) &&
        poll(&refused, 1, 0) == 0) {
      return inside;
    }
  }
  return Descriptor(-1);
}

// A socket, and what has been read from it for the other.
struct End {
  Descriptor socket;
  std::string held;
  bool finished = false;
};

using Connection = std::array<End, 2>;

// False if the connection has broken.
bool Pass(End& from, const End& to) {
  static std::array<char, 64 << 10> piece;
  if (from.held.empty() && !from.finished) {
    const ssize_t size = recv(from.socket.get(), piece.data(), piece.size(), 0);
    if (size < 0) return errno == EAGAIN;
    from.held.assign(piece.data(), size);
    from.finished = size == 0;
    if (from.finished) shutdown(to.socket.get(), SHUT_WR);
  }
  if (from.held.empty()) return true;
  const ssize_t sent = send(to.socket.get(), from.held.data(), from.held.size(), MSG_NOSIGNAL);
  if (sent > 0) from.held.erase(0, sent);
  return sent > 0 || errno == EAGAIN;
}

pollfd Interest(const End& own, const End& other) {
  const int events =
      (own.held.empty() && !own.finished ? POLLIN : 0) | (other.held.empty() ? 0 : POLLOUT);
  return {events == 0 ? -1 : own.socket.get(), static_cast<short>(events)};
}

void Accept(const PublishedPort& published, std::list<Connection>& connections) {
  Descriptor outside(accept4(published.listener.get(), nullptr, nullptr, SOCK_NONBLOCK));
  Descriptor inside = outside.error() == 0 ? ConnectInside(published.port) : Descriptor(-1);
  if (inside.get() < 0) return;
  const int yes = 1;
  for (const int end : {outside.get(), inside.get()}) {
    setsockopt(end, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof(yes));
  }
  connections.push_back({End{std::move(outside)}, End{std::move(inside)}});
}

}  // namespace

absl::StatusOr<Publication> ParsePublication(std::string_view text) {
  std::string_view rest = text;
  const auto take_port = [&] {
    const size_t colon = rest.rfind(':');
    uint32_t port = 0;
    if (!absl::SimpleAtoi(rest.substr(colon + 1), &port) || port > UINT16_MAX) port = 0;
    rest = rest.substr(0, colon == std::string_view::npos ? 0 : colon);
    return static_cast<uint16_t>(port);
  };
  Publication publication = {.port = take_port()};
  const uint16_t host_port = rest.empty() ? publication.port : take_port();
  if (publication.port == 0 || host_port == 0 ||
      !MakeAddress(std::string(rest.empty() ? "127.0.0.1" : rest), host_port,
                   publication.address)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--publish: '", text, "' is not PORT, HOST_PORT:PORT or ADDRESS:HOST_PORT:PORT"));
  }
  return publication;
}

absl::StatusOr<PublishedPort> Publish(std::string_view text) {
  const absl::StatusOr<Publication> publication = ParsePublication(text);
  if (!publication.ok()) return publication.status();
  const sockaddr_storage& address = publication->address;
  Descriptor listener = NewSocket(address);
  const int yes = 1;
  setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  if (bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0) {
    return absl::UnavailableError(absl::StrCat("cannot publish ", text, ": ", ErrorText(errno)));
  }
  return PublishedPort{std::move(listener), publication->port};
}

void Relay(std::span<const PublishedPort> ports) {
  std::list<Connection> connections;
  for (std::vector<pollfd> interests;; interests.clear()) {
    for (const auto& [a, b] : connections)
      interests.insert(interests.end(), {Interest(a, b), Interest(b, a)});
    for (const PublishedPort& published : ports) {
      interests.push_back(
          {connections.size() < kMostConnections ? published.listener.get() : -1, POLLIN});
    }
    if (poll(interests.data(), interests.size(), -1) < 0) continue;
    const pollfd* next = interests.data();
    connections.remove_if([&](Connection& connection) {
      auto& [a, b] = connection;
      next += 2;
      if (next[-2].revents == 0 && next[-1].revents == 0) return false;
      return !Pass(a, b) || !Pass(b, a) || (a.finished && b.finished);
    });
    for (const PublishedPort& published : ports) {
      if (next++->revents != 0) Accept(published, connections);
    }
  }
}

}  // namespace gpukit::sandbox
