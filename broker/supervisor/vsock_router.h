#ifndef GPUKIT_BROKER_SUPERVISOR_VSOCK_ROUTER_H_
#define GPUKIT_BROKER_SUPERVISOR_VSOCK_ROUTER_H_

#include <poll.h>

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <utility>

#include "broker/supervisor/worker_supervisor.h"
#include "platform/unix_socket/unix_socket.h"
#include "platform/vsock/listener.h"

namespace gpukit::broker {

// The one AF_VSOCK port of all tenants. It passes each connection to the tenant that has its CID.
class VsockRouter {
 public:
  // Without a listener it does nothing.
  explicit VsockRouter(std::shared_ptr<VsockListener> listener = nullptr)
      : listener_(std::move(listener)) {}

  const std::shared_ptr<VsockListener>& listener() const { return listener_; }

  // Step has work to do once Interest is ready or the alarm is due.
  pollfd Interest() const;
  Deadline alarm() const { return alarm_; }
  void Step(int events, std::span<const std::shared_ptr<WorkerSupervisor>> supervisors);

 private:
  std::shared_ptr<VsockListener> listener_;
  std::set<uint32_t> strangers_;  // The CIDs that have been logged.
  Deadline alarm_;                // Nothing is done before it.
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SUPERVISOR_VSOCK_ROUTER_H_
