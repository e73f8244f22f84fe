#ifndef GPUKIT_BROKER_SERVER_STATUS_DOOR_H_
#define GPUKIT_BROKER_SERVER_STATUS_DOOR_H_

#include <poll.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "broker/server/keeper.h"
#include "platform/file.h"
#include "platform/unix_socket/listener.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {

// The status socket. It reads nothing and waits for nobody, though an answer about many tenants is
// larger than a socket's buffer.
class StatusDoor {
 public:
  // Null for none.
  const std::shared_ptr<UnixListener>& listener() const { return listener_; }
  void set_listener(std::shared_ptr<UnixListener> listener) { listener_ = std::move(listener); }

  // Step has work to do once one of Interests is ready or the alarm is due.
  std::vector<pollfd> Interests() const;
  Deadline alarm() const { return alarm_; }
  void Step(std::span<const pollfd> interests, std::span<const std::shared_ptr<Keeper>> keepers);

 private:
  struct Reader {
    // Whether there is more for later.
    bool Send();

    Descriptor socket;
    std::vector<uint8_t> answer;
    size_t sent = 0;
  };

  std::shared_ptr<UnixListener> listener_;
  std::vector<Reader> readers_;  // Oldest first.
  Deadline alarm_;               // Nobody is let in before it.
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SERVER_STATUS_DOOR_H_
