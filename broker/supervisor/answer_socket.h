// The status socket and the control socket: one answer on each connection.

#ifndef GPUKIT_BROKER_SUPERVISOR_ANSWER_SOCKET_H_
#define GPUKIT_BROKER_SUPERVISOR_ANSWER_SOCKET_H_

#include <poll.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "broker/wire/stream.h"
#include "platform/file.h"
#include "platform/unix_socket/listener.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {

// It waits for nobody, though a request or an answer may be larger than a socket's buffer.
class AnswerSocket {
 public:
  // Returns a whole frame.
  using Handler = std::function<Bytes(Frame& request)>;

  // Unless it `reads`, each connection counts as a STATUS.
  explicit AnswerSocket(bool reads) : reads_(reads) {}

  // Null for none.
  const std::shared_ptr<UnixListener>& listener() const { return listener_; }
  void set_listener(std::shared_ptr<UnixListener> listener) { listener_ = std::move(listener); }

  // Step has work to do once one of Interests is ready or the alarm is due.
  std::vector<pollfd> Interests() const;
  Deadline alarm() const { return alarm_; }
  void Step(std::span<const pollfd> interests, const Handler& handler);

 private:
  struct Connection {
    // These return whether there is more for later.
    bool Receive(const Handler& handler);
    bool Send();

    Descriptor socket;
    Bytes request;
    Bytes answer;
    size_t sent = 0;
  };

  const bool reads_;
  std::shared_ptr<UnixListener> listener_;
  std::vector<Connection> connections_;  // Oldest first.
  Deadline alarm_;                       // No connection is accepted before it.
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SUPERVISOR_ANSWER_SOCKET_H_
