#include "broker/supervisor/answer_socket.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>

#include "broker/wire/messages.h"

namespace gpukit::broker {
namespace {

constexpr size_t kMostConnections = 16;
constexpr size_t kMostRequestBytes = 2 << 20;
constexpr std::chrono::milliseconds kPause{50};

}  // namespace

bool AnswerSocket::Connection::Receive(const Handler& handler) {
  std::array<uint8_t, 16 << 10> piece;
  ssize_t count = 0;
  while (request.size() <= kMostRequestBytes &&
         (count = recv(socket.get(), piece.data(), piece.size(), MSG_DONTWAIT)) > 0) {
    request.insert(request.end(), piece.begin(), piece.begin() + count);
  }
  // Nothing is done for one who has given up waiting.
  if (count >= 0 || errno != EAGAIN) return false;
  Frame frame;
  if (request.size() < sizeof(frame.header)) return true;
  std::memcpy(&frame.header, request.data(), sizeof(frame.header));
  if (const absl::Status status = CheckHeader(frame.header, "the client", "the broker");
      !status.ok()) {
    answer = EncodeError(0, GPUKIT_ERROR_MALFORMED, status.message());
    return Send();
  }
  if (request.size() < sizeof(frame.header) + frame.header.size) return true;
  const auto payload = std::span(request).subspan(sizeof(frame.header), frame.header.size);
  frame.payload.assign(payload.begin(), payload.end());
  answer = handler(frame);
  return Send();
}

bool AnswerSocket::Connection::Send() {
  const ssize_t count =
      send(socket.get(), answer.data() + sent, answer.size() - sent, MSG_DONTWAIT | MSG_NOSIGNAL);
  if (count < 0) return errno == EAGAIN;
  sent += static_cast<size_t>(count);
  return sent < answer.size();
}

std::vector<pollfd> AnswerSocket::Interests() const {
  std::vector<pollfd> interests;
  interests.reserve(connections_.size() + 1);
  for (const Connection& one : connections_) {
    interests.push_back(
        {one.socket.get(), static_cast<short>(one.answer.empty() ? POLLIN : POLLOUT)});
  }
  interests.push_back({listener_ && !alarm_ ? listener_->fd() : -1, POLLIN});
  return interests;
}

void AnswerSocket::Step(std::span<const pollfd> interests, const Handler& handler) {
  if (alarm_ && std::chrono::steady_clock::now() >= *alarm_) alarm_.reset();
  for (size_t i = connections_.size(); i-- > 0;) {
    Connection& one = connections_[i];
    if (interests[i].revents != 0 && !(one.answer.empty() ? one.Receive(handler) : one.Send())) {
      connections_.erase(connections_.begin() + static_cast<ptrdiff_t>(i));
    }
  }
  if (interests.back().revents == 0 || listener_ == nullptr) return;
  Connection connection = {listener_->Accept()};
  if (connection.socket.get() < 0) {
    if (connection.socket.error() != EAGAIN) alarm_ = DeadlineIn(kPause);  // Out of descriptors.
    return;
  }
  if (!reads_) {
    Frame status = {{.type = GPUKIT_STATUS}};
    connection.answer = handler(status);
    if (!connection.Send()) return;
  }
  if (connections_.size() == kMostConnections) connections_.erase(connections_.begin());
  connections_.push_back(std::move(connection));
}

}  // namespace gpukit::broker
