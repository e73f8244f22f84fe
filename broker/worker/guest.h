#ifndef GPUKIT_BROKER_WORKER_GUEST_H_
#define GPUKIT_BROKER_WORKER_GUEST_H_

#include "broker/worker/service.h"
#include "platform/file.h"

namespace gpukit::broker {

// Serves the guest on `socket`, on threads of its own, until it goes. Does not wait. `service` must
// last until it has no guests.
void ServeGuest(Descriptor socket, Service& service, const Arrival& arrival);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_GUEST_H_
