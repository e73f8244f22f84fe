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
  const Object* const device = DeviceAbove(channel);
  Object* const subdevice = device == nullptr ? nullptr : SubdeviceOf(*device);
  if (subdevice == nullptr) return nullptr;
  ++subdevice->pins;
  exchange.HoldPinned(*subdevice);
  return subdevice;
}

// NV2080_ENGINE_TYPE: NULL stands for the first of the eight graphics engines.
bool IsGraphics(uint32_t engine) { return engine <= 8; }

// The decoders, encoders, JPEG engines and optical flow accelerators.
bool IsVideo(uint32_t engine) {
  return (engine >= 0x13 && engine <= 0x1d) || (engine >= 0x2b && engine <= 0x33) ||
         engine == 0x3e || engine == 0x3f;
}

Verdict AdmitGroup(Exchange& exchange, const Object& parent, bool graphics, bool hidden) {
  if (exchange.guest().tenancy.scheduler.HasRoomFor(*parent.is.gpu, graphics, hidden)) return {};
  return Denial{.why = hidden ? "under a compute share, a channel needs a channel group"
                              : "the tenant's compute share has no room for more channel groups",
                .status = rm::NV_ERR_INSUFFICIENT_RESOURCES,
                .by_quota = true};
}

Verdict PlanGroup(Exchange& exchange, const Object& parent, bool hidden, ObjectPlan& plan) {
  const uint32_t engine =
      exchange.Bytes(kParams).empty() ? 0 : exchange.Sent(kParams).Get("engineType");
  plan.is.group.reset(new ChannelGroup{hidden, IsGraphics(engine)});
  plan.is.context = TakeVideo(exchange, parent, 0);
  return IsVideo(engine) ? Verdict() : AdmitGroup(exchange, parent, IsGraphics(engine), hidden);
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
    if (Verdict verdict = PlanGroup(exchange, *parent, false, plan)) return verdict;
  }
  return Create(exchange, plan);
}

// One that hangs from a device is a group of its own.
Verdict AllocChannel(Exchange& exchange) {
  ObjectPlan plan = PlanObject(exchange);
  plan.is.mappable = true;
  if (const Object* const parent = ParentOnGpu(exchange)) {
    plan.is.context = parent->is.context;
    plan.is.group = parent->is.group;
    if (plan.is.group == nullptr) {
      if (Verdict verdict = PlanGroup(exchange, *parent, true, plan)) return verdict;
    }
    plan.is.holds = {plan.is.context};
  }
  return CreateWithPage(exchange, plan);
}

Verdict AllocCompute(Exchange& exchange) {
  const Object* const channel = ParentOnGpu(exchange);
  if (channel == nullptr || channel->is.context == nullptr) return AllocObject(exchange);
  // It runs kernels, whichever engine it named when it was made.
  if (ChannelGroup& group = *channel->is.group; !group.graphics) {
    if (Verdict verdict = AdmitGroup(exchange, *channel, true, group.hidden)) return verdict;
    group.graphics = true;
    exchange.guest().tenancy.scheduler.Reassert();
  }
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
