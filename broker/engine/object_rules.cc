#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "broker/engine/create.h"
#include "broker/engine/rules.h"
#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"

namespace gpukit::broker {

Verdict AllocClient(Exchange& exchange) {
  Guest& guest = exchange.guest();
  Charge slot = guest.Take({Resource::Kind::kObjects});
  if (slot == nullptr) return TooManyObjects();

  // The parameter is only another place for the handle.
  exchange.Substitute(kArgument, "pAllocParms", 0);
  exchange.Substitute(kArgument, "paramsSize", 0);
  const uint32_t host = exchange.ForwardForClient();
  if (!exchange.succeeded()) return {};

  std::shared_ptr<Client> client;
  const MutexLock lock(guest.tenancy.mutex);
  uint32_t handle = exchange.Sent(kArgument).Get("hObjectNew");
  if (handle == 0 || handle == kSentinelHandle || guest.tenancy.clients.contains(handle)) {
    handle = guest.tenancy.NextClient();
  }
  client = std::make_shared<Client>(guest.id, exchange.file(), exchange.pid(),
                                    exchange.request().user, handle, host, std::move(slot));
  const auto open = guest.files.find(exchange.request().file);
  if (open != guest.files.end() && open->second == exchange.file()) {
    guest.tenancy.clients[handle] = client;
  }
  exchange.Working(kArgument).Set("hObjectNew", handle);
  if (!exchange.Bytes(kParams).empty()) exchange.Working(kParams).Set("value", handle);
  return {};
}

Verdict AllocDevice(Exchange& exchange) {
  ObjectPlan plan = PlanObject(exchange);
  const bool has_params = !exchange.Bytes(kParams).empty();
  plan.is.gpu = exchange.GpuOfInstance(has_params ? exchange.Sent(kParams).Get64("deviceId") : 0);
  if (!plan.is.gpu) return Denial{"it is not a GPU of this tenant", rm::NV_ERR_INVALID_DEVICE};

  // To share with no client is to share the address space that all the GPU's users have in common.
  const uint32_t own = exchange.client()->root->host;
  const rm::Layout* layout = exchange.selected()->params;
  std::vector<uint8_t> defaults(layout == nullptr ? 0 : layout->size);
  if (!has_params) {
    exchange.ViewOf(layout, defaults.data()).Set("hClientShare", own);
    exchange.Substitute(kArgument, "pAllocParms", reinterpret_cast<uintptr_t>(defaults.data()));
  } else if (exchange.Sent(kParams).Get64("hClientShare") == 0) {
    exchange.Substitute(kParams, "hClientShare", own);
  }
  return Create(exchange, plan);
}

Verdict AllocObject(Exchange& exchange) { return Create(exchange, PlanObject(exchange)); }

Verdict AllocMappable(Exchange& exchange) {
  ObjectPlan plan = PlanObject(exchange);
  plan.is.mappable = true;
  return Create(exchange, plan);
}

Verdict AllocSharedData(Exchange& exchange) {
  ObjectPlan plan = PlanObject(exchange);
  plan.is.mappable = plan.is.is_shared_data = true;
  return Create(exchange, plan);
}

Verdict AllocInert(Exchange& exchange) {
  ObjectPlan plan = PlanObject(exchange);
  plan.is.inert = true;
  return Create(exchange, plan);
}

// The driver makes whatever class it is given.
Verdict ScreenContextDma(const rm::Walk& walk, Reach /*reach*/) {
  if (walk.Argument().Get("hClass") == rm::NV01_CONTEXT_DMA) return {};
  return Denial{"its class is not NV01_CONTEXT_DMA", rm::NV_ERR_INVALID_CLASS};
}

Verdict AllocContextDma(Exchange& exchange) {
  Object* const memory = exchange.ObjectIn("hMemory");
  if (memory == nullptr) return Denial{"hMemory is not an object", rm::NV_ERR_OBJECT_NOT_FOUND};
  // The driver hangs it beside the memory. It depends on that, and so goes with their parent too.
  return Create(exchange, {.handle_field = "hObjectNew",
                           .handle = exchange.Sent(kArgument).Get("hObjectNew"),
                           .is = {rm::NV01_CONTEXT_DMA, memory->is.gpu},
                           .parent = exchange.client()->root});
}

Verdict FreeObject(Exchange& exchange, Object* object) {
  object != nullptr && object->is.inert ? exchange.Answer() : exchange.Forward();
  if (object == nullptr || !exchange.succeeded()) return {};
  Client& client = *object->client;
  std::vector<Object*> dependants;
  {
    const MutexLock lock(exchange.mutex());
    dependants = client.Remove(*object);
    for (Object* dependant : dependants) exchange.HoldPinned(*dependant);
  }
  // The driver should have freed these too. Making sure keeps the tree true in every version.
  for (const Object* dependant : dependants)
    exchange.guest().host.Free(client.InDriver(*dependant));
  return {};
}

Verdict Free(Exchange& exchange) {
  Object* const object = exchange.ObjectIn("hObjectOld");
  Client* const client = exchange.client();
  if (object != client->root) return FreeObject(exchange, object);

  // The driver hears of it when the last call that names the client ends, which is mostly this one.
  // Before that, it could give the handle to another tenant.
  exchange.Answer();
  Guest& guest = exchange.guest();
  const MutexLock lock(guest.tenancy.mutex);
  auto& clients = guest.tenancy.clients;
  const auto found = clients.find(object->guest);
  if (found != clients.end() && found->second.get() == client) clients.erase(found);
  return {};
}

// The driver makes the control's object depend on the address space.
Verdict RegisterAddressSpace(Exchange& exchange) {
  Object& target = *exchange.ObjectIn("hObject");
  exchange.Forward();
  const MutexLock lock(exchange.mutex());
  if (!exchange.succeeded() || target.state != Object::State::kLive) return {};
  for (const Exchange::Named& named : exchange.named()) {
    Object& space = *named.object;
    if (space.is.object_class == rm::FERMI_VASPACE_A && &space != &target &&
        space.state == Object::State::kLive && space.below.insert(&target).second) {
      target.above.push_back(&space);
    }
  }
  return {};
}

}  // namespace gpukit::broker
