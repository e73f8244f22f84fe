// Makes the calls of events, and events of calls.

#ifndef GPUKIT_BROKER_TRACE_DEVICES_H_
#define GPUKIT_BROKER_TRACE_DEVICES_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "broker/client/client.h"
#include "broker/trace/event.h"
#include "broker/trace/writer.h"
#include "hal/rm/driver.h"

namespace gpukit::trace {

// Makes the ioctl on `event.fd`, and fills in the result and the buffers afterwards. `device` can
// read nothing but the event's buffers. Descriptor fields hold its own files. Pages to pin come
// from `origin`, and events go to it.
void Perform(broker::Device& device, uint32_t pid, Event& event, broker::Caller* origin = nullptr);

// Writes the header, and then each call to `device` as it ends.
absl::StatusOr<std::unique_ptr<broker::Device>> Record(std::unique_ptr<broker::Device> device,
                                                       std::shared_ptr<Writer> writer);

// The driver with no broker: no handle is renamed, and no limit applies. The calls are made from
// this process, so those that the table does not describe are refused, and `on_refusal` hears why.
absl::StatusOr<std::unique_ptr<broker::Device>> OpenDirect(
    std::unique_ptr<rm::Driver> driver, std::function<void(std::string_view)> on_refusal);

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_DEVICES_H_
