#include <algorithm>
#include <cstdint>
#include <optional>

#include "broker/engine/create.h"
#include "broker/engine/rules.h"
#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"

namespace gpukit::broker {
namespace {

constexpr auto kVideo = Resource::Kind::kVideoMemory;

// For a context that the driver does not measure: three times what an H100 takes.
constexpr uint64_t kUnmeasuredContext = 16 << 20;

// Null unless it is on a GPU. The driver then refuses the call.
const Object* ParentOnGpu(const Exchange& exchange) {
  const Object* const parent = exchange.ObjectIn("hObjectParent");
  return parent != nullptr && parent->is.gpu ? parent : nullptr;
}

Charge TakeVideo(Exchange& exchange, const Object& parent, uint64_t bytes) {
  return exchange.guest().Take({kVideo, *parent.is.gpu}, bytes, exchange.client()->pid);
}

// A page stands for a root page table, or for a channel's instance block.
Verdict CreateWithPage(Exchange& exchange, ObjectPlan plan) {
  if (const Object* const parent = ParentOnGpu(exchange)) {
    plan.is.holds.push_back(TakeVideo(exchange, *parent, SmallestPage(kVideo)));
    if (plan.is.holds.back() == nullptr) return OverQuota(kVideo, SmallestPage(kVideo));
  }
  return Create(exchange, plan);
}

// Under the lock. Pins it.
const Object* SubdeviceAbove(Exchange& exchange, const Object& channel) {
  for (const Object* at = &channel; !at->above.empty(); at = at->above.front()) {
    if (at->above.front()->is.object_class != rm::NV01_DEVICE_0) continue;
    for (Object* const below : at->above.front()->below) {
      if (below->is.object_class != rm::NV20_SUBDEVICE_0) continue;
      ++below->pins;
      exchange.HoldPinned(*below);
      return below;
    }
  }
  return nullptr;
}

// The driver can tell the size only once the engine's object exists. What the last such object
// took is set aside until then.
Verdict CreateEngine(Exchange& exchange, ObjectPlan plan, const Object& channel,
                     const Charge& context, uint32_t measuring_control) {
  Guest& guest = exchange.guest();
  MutexLock lock(guest.tenancy.mutex);
  const Object* const subdevice = SubdeviceAbove(exchange, channel);
  const uint64_t expected = guest.tenancy.context_bytes[plan.is.object_class];
  lock.unlock();
  const auto grow = [&](uint64_t bytes) -> Verdict {
    if (context->GrowTo(bytes) || (guest.tenancy.Sweep(), context->GrowTo(bytes))) return {};
    return OverQuota(kVideo, bytes);
  };
  if (Verdict verdict = grow(expected)) return verdict;
  plan.admit = [&](Object& /*engine*/) {
    std::optional<uint64_t> bytes;
    if (subdevice != nullptr) {
      bytes = guest.host.ContextBytes(channel.client->InDriver(*subdevice), measuring_control,
                                      channel.host);
    }
    if (!bytes) return grow(kUnmeasuredContext);
    const uint64_t cost = RoundUp(*bytes, SmallestPage(kVideo));
    {
      const MutexLock again(guest.tenancy.mutex);
      guest.tenancy.context_bytes[plan.is.object_class] = cost;
    }
    return grow(cost);
  };
  return Create(exchange, plan);
}

}  // namespace

Verdict AllocAddressSpace(Exchange& exchange) {
  return CreateWithPage(exchange, PlanObject(exchange));
}

Verdict AllocChannelGroup(Exchange& exchange) {
  ObjectPlan plan = PlanObject(exchange);
  if (const Object* const parent = ParentOnGpu(exchange)) {
    plan.is.context = TakeVideo(exchange, *parent, 0);
  }
  return Create(exchange, plan);
}

// One that hangs from a device is a group of its own.
Verdict AllocChannel(Exchange& exchange) {
  ObjectPlan plan = PlanObject(exchange);
  plan.is.mappable = true;
  if (const Object* const parent = ParentOnGpu(exchange)) {
    plan.is.context = parent->is.context ? parent->is.context : TakeVideo(exchange, *parent, 0);
    plan.is.holds = {plan.is.context};
  }
  return CreateWithPage(exchange, plan);
}

Verdict AllocCompute(Exchange& exchange) {
  const Object* const channel = ParentOnGpu(exchange);
  if (channel == nullptr || channel->is.context == nullptr) return AllocObject(exchange);
  return CreateEngine(exchange, PlanObject(exchange), *channel, channel->is.context,
                      rm::NV2080_CTRL_CMD_GR_GET_CTX_BUFFER_SIZE);
}

Verdict AllocVideoEngine(Exchange& exchange) {
  const Object* const channel = ParentOnGpu(exchange);
  if (channel == nullptr || channel->is.context == nullptr) return AllocObject(exchange);
  ObjectPlan plan = PlanObject(exchange);
  plan.is.holds = {TakeVideo(exchange, *channel, 0)};
  return CreateEngine(exchange, plan, *channel, plan.is.holds.front(),
                      rm::NV2080_CTRL_CMD_FLCN_GET_CTX_BUFFER_SIZE);
}

}  // namespace gpukit::broker
