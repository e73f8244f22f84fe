#include <cerrno>
#include <cstdint>
#include <utility>

#include "broker/engine/create.h"
#include "broker/engine/rules.h"
#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"

namespace gpukit::broker {
namespace {

std::pair<uint32_t, int> KeyOf(Exchange& exchange) {
  const Params argument = exchange.Sent(kArgument);
  return {argument.Get("hClient"), static_cast<int>(argument.Get("fd"))};
}

bool ForwardEvent(Exchange& exchange) {
  exchange.Forward();
  return exchange.succeeded() && exchange.Working(kArgument).Get64("Status") == rm::NV_OK;
}

}  // namespace

// The event fires on the file of the call. Its `fd` is only a name for it.
Verdict AllocEvent(Exchange& exchange) {
  if (exchange.client() == nullptr) return Denial{"it names no client"};
  Guest& guest = exchange.guest();
  File& file = *exchange.file();
  Charge slot = guest.Take({Resource::Kind::kObjects});
  if (slot == nullptr) return Denial{"too many objects", 0, ENOMEM};
  {
    const MutexLock lock(guest.tenancy.mutex);
    if (file.use != File::Use::kNone && file.use != File::Use::kEvents) {
      return Denial{"the file has a mapping or exported objects"};
    }
    file.use = File::Use::kEvents;
  }
  if (!ForwardEvent(exchange)) return {};
  exchange.request().outcome->has_events = true;
  const MutexLock lock(guest.tenancy.mutex);
  file.events.emplace(KeyOf(exchange), std::move(slot));
  return {};
}

Verdict FreeEvent(Exchange& exchange) {
  if (exchange.client() == nullptr) return Denial{"it names no client"};
  if (!ForwardEvent(exchange)) return {};
  const MutexLock lock(exchange.mutex());
  for (const auto& file : {exchange.file(), exchange.NamedFile()}) {
    if (file != nullptr && file->events.extract(KeyOf(exchange))) break;
  }
  return {};
}

// The driver takes the kind of event from the parameters, and some kinds call a kernel address.
Verdict AllocEventObject(Exchange& exchange) {
  if (!exchange.Bytes(kParams).empty()) {
    exchange.Substitute(kParams, "hClass", rm::NV01_EVENT_OS_EVENT);
  }
  return Create(exchange, PlanObject(exchange));
}

}  // namespace gpukit::broker
