// Changes the sockets of a running broker, all or none.

#ifndef GPUKIT_BROKER_SUPERVISOR_SOCKET_CHANGE_H_
#define GPUKIT_BROKER_SUPERVISOR_SOCKET_CHANGE_H_

#include <sys/types.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "broker/config/plan.h"
#include "platform/unix_socket/listener.h"

namespace gpukit::broker {

using Listener = std::shared_ptr<UnixListener>;

// Finds or makes the sockets of a new plan. Unless it is committed, all is put back as it was.
class SocketChange {
 public:
  explicit SocketChange(const std::set<Listener>& existing);
  SocketChange(const SocketChange&) = delete;
  SocketChange& operator=(const SocketChange&) = delete;
  ~SocketChange();

  // Null for no plan.
  absl::StatusOr<Listener> Get(const std::optional<SocketPlan>& plan);

  void Commit() { undo_.clear(); }

 private:
  absl::StatusOr<Listener> FindOrCreate(const SocketPlan& plan);

  std::multimap<ino_t, Listener> existing_;
  std::vector<std::pair<Listener, SocketAccess>> undo_;
};

// For a socket that passes to another tenant or use: those who wait at it meant the earlier one.
void TurnAwayWaiting(const UnixListener& listener);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SUPERVISOR_SOCKET_CHANGE_H_
