#include "broker/engine/create.h"

#include <algorithm>
#include <utility>

#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"

namespace gpukit::broker {
namespace {

// As the driver's calls of refAddDependant. Memory outlives the address space that it names.
void Link(const Exchange& exchange, const ObjectPlan& plan, Object& object) {
  for (const Exchange::Named& named : exchange.named()) {
    if (named.field->depends && !plan.memory && named.object->client == object.client) {
      object.above.push_back(named.object);
    }
    if (!named.in_argument && !named.field->creates && named.object->is.memory != nullptr) {
      object.is.holds.push_back(named.object->is.memory);
    }
  }
}

}  // namespace

uint64_t RoundUp(uint64_t value, uint64_t unit) {
  const uint64_t rest = (unit - value % unit) % unit;
  return value > UINT64_MAX - rest ? UINT64_MAX : value + rest;
}

uint64_t SmallestPage(Resource::Kind kind) {
  return kind == Resource::Kind::kPinnedMemory ? 4 << 10 : 64 << 10;
}

ObjectPlan PlanObject(Exchange& exchange) {
  return {"hObjectParent",
          "hObjectNew",
          exchange.Sent(kArgument).Get("hObjectNew"),
          {exchange.selected()->number}};
}

Verdict Reserve(Exchange& exchange, const ObjectPlan& plan, Object*& object) {
  Guest& guest = exchange.guest();
  Client& client = *exchange.client();
  Object* parent = plan.parent;
  if (!plan.parent_field.empty()) {
    const bool named = exchange.Sent(kArgument).Get(plan.parent_field) != 0;
    parent = named ? exchange.ObjectIn(plan.parent_field) : client.root;
  }
  if (parent == nullptr) return Denial{"its parent is not an object", rm::NV_ERR_OBJECT_NOT_FOUND};
  Substance is = plan.is;
  if (!is.gpu) is.gpu = parent->is.gpu;

  Charge slot = guest.Take({Resource::Kind::kObjects});
  if (slot == nullptr) return TooManyObjects();
  if (plan.memory) {
    const bool on_gpu = plan.memory->kind != Resource::Kind::kPinnedMemory;
    if (on_gpu && !is.gpu) return Denial{"its parent is no GPU", rm::NV_ERR_INVALID_OBJECT_PARENT};
    is.memory =
        guest.Take({plan.memory->kind, on_gpu ? *is.gpu : 0}, plan.memory->most, client.pid);
    if (is.memory == nullptr) return OverQuota(plan.memory->kind, plan.memory->most);
    is.memory->Keep(plan.memory->kept);
    is.mappable = true;
  }

  if (is.group != nullptr) guest.tenancy.scheduler.AddClient(client, guest.job);

  const MutexLock lock(guest.tenancy.mutex);
  object = client.Reserve(plan.handle);
  if (object == nullptr) return Denial{"its handle is taken", rm::NV_ERR_INSERT_DUPLICATE_NAME};
  exchange.HoldPinned(*object);
  if (is.group != nullptr) {
    object->run =
        std::make_shared<RunState>(RunState{is.object_class != rm::KEPLER_CHANNEL_GROUP_A});
  }
  object->is = std::move(is);
  object->slot = std::move(slot);
  object->above = {parent};
  Link(exchange, plan, *object);
  return {};
}

void Adopt(Exchange& exchange, Object& object, bool wanted) {
  Client& client = *object.client;
  MutexLock lock(exchange.mutex());
  if (wanted && client.Adopt(object)) return;
  lock.unlock();
  if (exchange.guest().host.Free(client.InDriver(object))) return;
  // The driver still has it, so it stays charged for as long as its client lives.
  lock.lock();
  object.above = {client.root};
  client.Adopt(object);
}

Verdict Create(Exchange& exchange, const ObjectPlan& plan) {
  Object* object = nullptr;
  if (Verdict verdict = Reserve(exchange, plan, object)) return verdict;
  exchange.Substitute(kArgument, plan.handle_field, object->host);
  if (plan.is.inert) {
    exchange.Answer();
  } else if (plan.arming == nullptr) {
    exchange.Forward();
  } else if (const uint64_t address = exchange.ForwardForAddress("params.pMemory");
             exchange.succeeded()) {
    plan.arming->End(*object, "params.pMemory", address, Caching::kWriteBack);
  } else {
    // The driver keeps it if only the mapping failed.
    exchange.guest().host.Free(object->client->InDriver(*object));
  }
  if (!exchange.succeeded()) return {};
  exchange.Working(kArgument).Set(plan.handle_field, object->guest);

  Verdict verdict = plan.admit ? plan.admit(*object) : Verdict();
  if (plan.memory && !plan.memory->size_field.empty()) {
    const uint64_t size = exchange.Working(plan.memory->part).Get64(plan.memory->size_field);
    const uint64_t cost =
        std::max(plan.memory->least, RoundUp(size, SmallestPage(plan.memory->kind)));
    if (!object->is.memory->Resize(cost)) verdict = OverQuota(plan.memory->kind, cost);
  }
  Adopt(exchange, *object, !verdict);
  if (object->run != nullptr) exchange.guest().tenancy.scheduler.Reassert();
  return verdict;
}

}  // namespace gpukit::broker
