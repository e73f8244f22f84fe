#include <cerrno>
#include <cstdint>
#include <mutex>
#include <utility>

#include "broker/engine/rules.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

constexpr auto kArgument = Exchange::Part::kArgument;

std::pair<uint32_t, int> KeyOf(Exchange& exchange) {
  const View argument = exchange.Sent(kArgument);
  return {argument.Get32("hClient"), static_cast<int>(argument.Get32("fd"))};
}

bool ForwardEvent(Exchange& exchange) {
  exchange.Forward();
  return exchange.succeeded() && exchange.Working(kArgument).Get("Status") == rm::NV_OK;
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
    const std::lock_guard lock(guest.mutex);
    if (file.use == File::Use::kMapping) return Denial{"the file has a mapping"};
    file.use = File::Use::kEvents;
  }
  if (!ForwardEvent(exchange)) return {};
  exchange.request().outcome->has_events = true;
  const std::lock_guard lock(guest.mutex);
  file.events.emplace(KeyOf(exchange), std::move(slot));
  return {};
}

Verdict FreeEvent(Exchange& exchange) {
  if (exchange.client() == nullptr) return Denial{"it names no client"};
  if (!ForwardEvent(exchange)) return {};
  const std::lock_guard lock(exchange.guest().mutex);
  for (const auto& file : {exchange.file(), exchange.NamedFile()}) {
    if (file != nullptr && file->events.extract(KeyOf(exchange))) break;
  }
  return {};
}

}  // namespace gpukit::broker
