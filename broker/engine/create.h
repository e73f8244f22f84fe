// How every rule makes an object.

#ifndef GPUKIT_BROKER_ENGINE_CREATE_H_
#define GPUKIT_BROKER_ENGINE_CREATE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "broker/engine/rules.h"

namespace gpukit::broker {

struct MemoryPlan {
  Resource::Kind kind = Resource::Kind::kPinnedMemory;
  uint64_t least = 0;  // What it will cost at least,
  uint64_t most = 0;   // and what is set aside until the driver has said.
  Exchange::Part part = kArgument;
  std::string size_field;            // Where it says. Empty if it does not.
  std::shared_ptr<const void> kept;  // For as long as the charge.
};

// An object that a call is to make.
struct ObjectPlan {
  std::string_view parent_field;  // Empty for `parent`.
  std::string_view handle_field;
  uint32_t handle = 0;  // 0 leaves the choice to us.
  Substance is;         // Without a GPU, it has its parent's.
  std::optional<MemoryPlan> memory;
  Arming* arming = nullptr;  // If the call maps it too.
  Object* parent = nullptr;
  std::function<Verdict(Object&)> admit;  // Asked once the driver has made it. A denial undoes it.
};

// For RM_ALLOC.
ObjectPlan PlanObject(Exchange& exchange);

// Calls the driver. Takes the handles and the quota before that, so that calls at the same time can
// neither collide nor overshoot.
Verdict Create(Exchange& exchange, const ObjectPlan& plan);

// Its two halves, for a call that makes several. Unless an object is adopted, the exchange's end
// gives back what it holds.
Verdict Reserve(Exchange& exchange, const ObjectPlan& plan, Object*& object);
void Adopt(Exchange& exchange, Object& object, bool wanted = true);

uint64_t RoundUp(uint64_t value, uint64_t unit);

// The driver's allocator of video memory has no smaller page than 64 KiB.
uint64_t SmallestPage(Resource::Kind kind);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_CREATE_H_
