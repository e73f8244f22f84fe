#ifndef GPUKIT_BROKER_SUPERVISOR_POLLER_H_
#define GPUKIT_BROKER_SUPERVISOR_POLLER_H_

#include <poll.h>

#include <cstddef>
#include <span>
#include <vector>

#include "platform/file.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {

// poll, for a loop with many listeners that are nearly always quiet. poll itself visits each at
// every call, so that a tenant's guest would cost more the more other tenants there are.
class Poller {
 public:
  // Among the first `listeners` interests of each call, one for POLLIN is a listener. It must be
  // the same in that place for as long as this lasts.
  explicit Poller(size_t listeners);

  // Fills in `revents`, or returns false. An interest without a descriptor is ignored.
  bool Wait(std::span<pollfd> interests, Deadline deadline);

 private:
  bool Arm(size_t place, const pollfd& interest);

  const Descriptor epoll_;
  std::vector<bool> armed_;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SUPERVISOR_POLLER_H_
