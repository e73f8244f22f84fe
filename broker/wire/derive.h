#ifndef GPUKIT_BROKER_WIRE_DERIVE_H_
#define GPUKIT_BROKER_WIRE_DERIVE_H_

#include "broker/wire/rules.h"
#include "hal/rm/abi/abi.h"

namespace gpukit::broker {

// The sizes, pointers and descriptors of every call in `abi`, and nothing of what they mean.
Rules DeriveRules(const rm::Abi& abi);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WIRE_DERIVE_H_
