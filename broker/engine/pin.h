// Pinning a guest's own pages. The driver pins pages of the process that calls it, so it is given
// our view of them. If they come in parts, each part is an object of its own, below the first.

#ifndef GPUKIT_BROKER_ENGINE_PIN_H_
#define GPUKIT_BROKER_ENGINE_PIN_H_

#include <string_view>

#include "broker/engine/create.h"

namespace gpukit::broker {

// In the call's argument.
struct PinFields {
  std::string_view address;
  std::string_view limit;
};

Verdict Pin(Exchange& exchange, ObjectPlan plan, const PinFields& fields, bool writable);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_PIN_H_
