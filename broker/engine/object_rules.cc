#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "broker/engine/rules.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

using Part = Exchange::Part;
constexpr auto kArgument = Part::kArgument;
constexpr auto kParams = Part::kParams;

constexpr uint64_t kKiB = 1024;
constexpr uint64_t kMiB = 1024 * kKiB;

struct MemoryPlan {
  Resource::Kind kind = Resource::Kind::kPinnedMemory;
  uint64_t least = 0;  // What it will cost at least,
  uint64_t most = 0;   // and what is set aside until the driver has said.
  Part part = kArgument;
  std::string size_field;  // Where it says. Empty if it does not.
  std::shared_ptr<const GuestPages> pages;
};

// An object that a call is to make.
struct Plan {
  std::string_view parent_field;
  std::string_view handle_field;
  uint32_t handle = 0;  // 0 leaves the choice to us.
  uint32_t object_class = 0;
  std::optional<uint32_t> gpu;  // If not its parent's.
  std::optional<MemoryPlan> memory;
  Object* original = nullptr;  // Of a duplicate.
  Arming* arming = nullptr;    // If the call maps it too.
};

uint64_t RoundUp(uint64_t value, uint64_t unit) {
  const uint64_t rest = (unit - value % unit) % unit;
  return value > UINT64_MAX - rest ? UINT64_MAX : value + rest;
}

// The driver's allocator of video memory has no smaller page than 64 KiB.
uint64_t SmallestPage(Resource::Kind kind) {
  return kind == Resource::Kind::kVideoMemory ? 64 * kKiB : 4 * kKiB;
}

// From the fields that NV_MEMORY_ALLOCATION_PARAMS and NVOS32_PARAMETERS have in common.
MemoryPlan PlanMemory(Exchange& exchange, Part part, const std::string& prefix, bool video) {
  constexpr uint64_t kHugePages[] = {2 * kMiB, 2 * kMiB, 512 * kMiB, 256 * kKiB * kMiB};
  const View params = exchange.Sent(part);
  MemoryPlan plan{.kind = video ? Resource::Kind::kVideoMemory : Resource::Kind::kPinnedMemory,
                  .part = part,
                  .size_field = prefix + "size"};
  const uint64_t size = params.Get(plan.size_field);
  const uint64_t page_attr = (params.Get(prefix + "attr") >> 23) & 3;  // NVOS32_ATTR_PAGE_SIZE.
  uint64_t page = SmallestPage(plan.kind);
  if (page_attr == 2) page = 64 * kKiB;
  if (page_attr == 3) page = kHugePages[(params.Get(prefix + "attr2") >> 20) & 3];
  plan.least = RoundUp(size, page);

  if (page_attr == 0 && video && size >= 2 * kMiB) page = 2 * kMiB;
  if ((params.Get(prefix + "flags") & rm::NVOS32_ALLOC_FLAGS_ALIGNMENT_FORCE) != 0) {
    page = std::max(page, params.Get(prefix + "alignment"));
  }
  plan.most = RoundUp(plan.least, page);
  return plan;
}

// The driver's calls of refAddDependant, for the classes that are allowed.
bool DependsOn(const Plan& plan, std::string_view field) {
  constexpr uint32_t kContextDma = 0x2;
  constexpr uint32_t kPeerToPeer = 0x503b;
  if (plan.memory || plan.original != nullptr) return false;
  if (plan.object_class == kContextDma) return field == "hMemory";
  if (plan.object_class == kPeerToPeer) return field == "hSubDevice" || field == "hPeerSubDevice";
  return field == "hVASpace" || field == "hContextShare" || field == "hUserdMemory" ||
         field == "hClass3dObject" || field == "hNotificationMemory";
}

void Link(const Exchange& exchange, const Plan& plan, Object& object) {
  for (const Exchange::Named& named : exchange.named()) {
    if (named.object->client == object.client && DependsOn(plan, named.field->name)) {
      object.above.push_back(named.object);
    }
    if (!named.in_argument && named.object->memory != nullptr) {
      object.holds.push_back(named.object->memory);
    }
  }
  if (plan.original != nullptr) {
    object.holds = plan.original->holds;
    object.memory = plan.original->memory;
  }
}

// The handles and the quota are taken before the driver is called, so calls at the same time can
// neither collide nor overshoot. Unless the object is adopted, the exchange's end gives them back.
Verdict Create(Exchange& exchange, const Plan& plan) {
  Guest& guest = exchange.guest();
  Client& client = *exchange.client();
  Object* parent = exchange.ObjectIn(plan.parent_field);
  if (exchange.Sent(kArgument).Get(plan.parent_field) == 0) parent = client.root;
  if (parent == nullptr) return Denial{"its parent is not an object", rm::NV_ERR_OBJECT_NOT_FOUND};
  const std::optional<uint32_t> gpu = plan.gpu ? plan.gpu : parent->gpu;

  Charge slot = guest.Take({Resource::Kind::kObjects});
  if (slot == nullptr) return TooManyObjects();
  Charge memory;
  if (plan.memory) {
    const bool video = plan.memory->kind == Resource::Kind::kVideoMemory;
    if (video && !gpu) return Denial{"its parent is no GPU", rm::NV_ERR_INVALID_OBJECT_PARENT};
    memory = guest.Take({plan.memory->kind, video ? *gpu : 0}, plan.memory->most, client.pid);
    if (memory == nullptr) return OverQuota(plan.memory->kind, plan.memory->most);
    memory->Keep(plan.memory->pages);
  }

  Object* object = nullptr;
  {
    const std::lock_guard lock(guest.mutex);
    object = client.Reserve(plan.handle);
    if (object == nullptr) return Denial{"its handle is taken", rm::NV_ERR_INSERT_DUPLICATE_NAME};
    exchange.HoldPinned(*object);
    object->object_class = plan.object_class;
    object->gpu = gpu;
    object->slot = std::move(slot);
    object->memory = memory;
    object->above = {parent};
    Link(exchange, plan, *object);
  }
  exchange.Substitute(kArgument, plan.handle_field, object->host);
  if (plan.arming == nullptr) {
    exchange.Forward();
  } else if (const uint64_t address = exchange.ForwardForAddress("params.pMemory");
             exchange.succeeded()) {
    plan.arming->End(*object, "params.pMemory", address, Caching::kWriteBack);
  } else {
    guest.host.Free(client.InDriver(*object));  // The driver keeps it if only the mapping failed.
  }
  if (!exchange.succeeded()) return {};
  exchange.Working(kArgument).Set(plan.handle_field, object->guest);

  Verdict verdict;
  if (plan.memory && !plan.memory->size_field.empty()) {
    const uint64_t size = exchange.Working(plan.memory->part).Get(plan.memory->size_field);
    const uint64_t cost =
        std::max(plan.memory->least, RoundUp(size, SmallestPage(plan.memory->kind)));
    if (!memory->Resize(cost)) verdict = OverQuota(plan.memory->kind, cost);
  }
  if (!verdict) {
    const std::lock_guard lock(guest.mutex);
    if (client.Adopt(*object)) return {};
  }
  if (!guest.host.Free(client.InDriver(*object))) {
    // The driver still has it, so it stays charged for as long as its client lives.
    const std::lock_guard lock(guest.mutex);
    object->above = {client.root};
    client.Adopt(*object);
  }
  return verdict;
}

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
  const std::lock_guard lock(guest.mutex);
  uint32_t handle = exchange.Sent(kArgument).Get32("hObjectNew");
  if (handle == 0 || handle == kSentinelHandle || guest.clients.contains(handle)) {
    handle = guest.NextClient();
  }
  client = std::make_shared<Client>(exchange.file(), exchange.pid(), handle, host, std::move(slot));
  if (!exchange.file()->closed) guest.clients[handle] = client;
  exchange.Working(kArgument).Set("hObjectNew", handle);
  if (!exchange.Bytes(kParams).empty()) exchange.Working(kParams).Set("value", handle);
  return {};
}

Verdict AllocDevice(Exchange& exchange, Plan& plan) {
  const bool has_params = !exchange.Bytes(kParams).empty();
  plan.gpu = exchange.GpuOfInstance(has_params ? exchange.Sent(kParams).Get("deviceId") : 0);
  if (!plan.gpu) return Denial{"it is not a GPU of this tenant", rm::NV_ERR_INVALID_DEVICE};

  // To share with no client is to share the address space that all the GPU's users have in common.
  const uint32_t own = exchange.client()->root->host;
  const rm::Layout* layout = exchange.selected()->params;
  std::vector<uint8_t> defaults(layout == nullptr ? 0 : layout->size);
  if (!has_params) {
    exchange.ViewOf(layout, defaults.data()).Set("hClientShare", own);
    exchange.Substitute(kArgument, "pAllocParms", reinterpret_cast<uintptr_t>(defaults.data()));
  } else if (exchange.Sent(kParams).Get("hClientShare") == 0) {
    exchange.Substitute(kParams, "hClientShare", own);
  }
  return Create(exchange, plan);
}

// The driver pins pages of the process that calls it, so it is given our own view of the guest's.
Verdict Pin(Exchange& exchange, Plan plan, std::string_view address_field, uint64_t last,
            bool writable) {
  const uint64_t address = exchange.Sent(kArgument).Get(address_field);
  if (address % kPageBytes != 0) {
    return Denial{"its address is not that of a page", rm::NV_ERR_NOT_SUPPORTED};
  }
  if (address > UINT64_MAX - 2 * kPageBytes || last >= UINT64_MAX - kPageBytes - address) {
    return Denial{"its pages pass the last address", rm::NV_ERR_INVALID_LIMIT};
  }
  const uint64_t length = RoundUp(last + 1, kPageBytes);
  const std::shared_ptr<const GuestPages>& pages = exchange.request().pages;
  if (pages == nullptr) {
    // The guest is spared the work if it would be in vain.
    if (exchange.guest().Take({Resource::Kind::kPinnedMemory}, length) == nullptr) {
      return OverQuota(Resource::Kind::kPinnedMemory, length);
    }
    exchange.request().outcome->wants = {address, length, writable};
    exchange.Answer();
    return {};
  }
  if (pages->bytes().size() != length) {
    return Denial{"it comes with other pages than it names", rm::NV_ERR_INVALID_ADDRESS};
  }
  exchange.Substitute(kArgument, address_field, reinterpret_cast<uintptr_t>(pages->bytes().data()));
  plan.object_class = rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR;
  plan.memory = MemoryPlan{.least = length, .most = length, .pages = pages};
  return Create(exchange, plan);
}

Verdict PinFromHeap(Exchange& exchange) {
  const View argument = exchange.Sent(kArgument);
  // The other kinds are the kernel's own. Only this one is a virtual address.
  if (argument.Get("data.AllocOsDesc.descriptorType") != 0) {
    return Denial{"its descriptor is not a virtual address", rm::NV_ERR_NOT_SUPPORTED};
  }
  exchange.Substitute(kArgument, "data.AllocOsDesc.descriptorType", 0);
  exchange.Substitute(
      kArgument, "data.AllocOsDesc.flags",
      argument.Get("data.AllocOsDesc.flags") | rm::NVOS32_ALLOC_FLAGS_MEMORY_HANDLE_PROVIDED);
  const bool read_only = ((argument.Get("data.AllocOsDesc.attr2") >> 22) & 1) != 0;
  return Pin(
      exchange,
      {"hObjectParent", "data.AllocOsDesc.hMemory", argument.Get32("data.AllocOsDesc.hMemory")},
      "data.AllocOsDesc.descriptor", argument.Get("data.AllocOsDesc.limit"), !read_only);
}

Verdict FreeObject(Exchange& exchange, Object* object) {
  exchange.Forward();
  if (object == nullptr || !exchange.succeeded()) return {};
  Client& client = *object->client;
  std::vector<Object*> dependants;
  {
    const std::lock_guard lock(exchange.guest().mutex);
    dependants = client.Remove(*object);
    for (Object* dependant : dependants) exchange.HoldPinned(*dependant);
  }
  // The driver should have freed these too. Making sure keeps the tree true in every version.
  for (const Object* dependant : dependants)
    exchange.guest().host.Free(client.InDriver(*dependant));
  return {};
}

}  // namespace

Verdict Alloc(Exchange& exchange) {
  if (exchange.makes_client()) return AllocClient(exchange);
  const rm::Call& made = *exchange.selected();
  const View argument = exchange.Sent(kArgument);
  if (argument.Get("paramsSize") != 0) {
    exchange.Substitute(kArgument, "paramsSize", exchange.Bytes(kParams).size());
  }
  Plan plan{"hObjectParent", "hObjectNew", argument.Get32("hObjectNew"), made.number};
  if (made.number == rm::NV01_DEVICE_0) return AllocDevice(exchange, plan);

  // The class decides where the memory is, whatever its attributes say.
  const bool video = made.number == rm::NV01_MEMORY_LOCAL_USER;
  if (video || made.number == rm::NV01_MEMORY_SYSTEM ||
      (made.params != nullptr && made.params->name == "NV_MEMORY_ALLOCATION_PARAMS" &&
       made.number != rm::NV50_MEMORY_VIRTUAL)) {
    if (exchange.Bytes(kParams).empty())
      return Denial{"it has no size", rm::NV_ERR_INVALID_ARGUMENT};
    plan.memory = PlanMemory(exchange, kParams, "", video);
  }
  return Create(exchange, plan);
}

Verdict AllocMemory(Exchange& exchange) {
  const View argument = exchange.Sent(kArgument);
  const uint64_t flags = argument.Get("params.flags");
  const uint64_t last = argument.Get("params.limit");
  Plan plan{"params.hObjectParent", "params.hObjectNew", argument.Get32("params.hObjectNew"),
            rm::NV01_MEMORY_SYSTEM};
  if (argument.Get("params.hClass") == rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR) {
    const bool read_only = ((flags >> 21) & 1) != 0;  // NVOS02_FLAGS_ALLOC_USER_READ_ONLY.
    return Pin(exchange, plan, "params.pMemory", last, !read_only);
  }
  const uint64_t size = RoundUp(std::min(last, UINT64_MAX - 1) + 1, kPageBytes);
  plan.memory = MemoryPlan{.least = size, .most = size};
  Arming arming(exchange);
  if (MapsAtOnce(flags)) {
    if (Verdict verdict = arming.Begin()) return verdict;
    plan.arming = &arming;
  }
  return Create(exchange, plan);
}

Verdict VidHeapControl(Exchange& exchange) {
  const View argument = exchange.Sent(kArgument);
  const uint64_t function = argument.Get("function");
  if (function == rm::NVOS32_FUNCTION_INFO) return HeapInfo(exchange);
  if (function == rm::NVOS32_FUNCTION_ALLOC_OS_DESCRIPTOR) return PinFromHeap(exchange);
  if (function == rm::NVOS32_FUNCTION_FREE) {
    argument.Field("data.Free.hMemory");
    Object* const object = exchange.ObjectIn("data.Free.hMemory");
    if (object == exchange.client()->root) {
      return Denial{"a client is not memory", rm::NV_ERR_INVALID_OBJECT_HANDLE};
    }
    return FreeObject(exchange, object);
  }

  const std::string prefix =
      function == rm::NVOS32_FUNCTION_ALLOC_SIZE ? "data.AllocSize." : "data.AllocSizeRange.";
  const std::string handle_field = prefix + "hMemory";
  const uint64_t flags = argument.Get(prefix + "flags");
  Plan plan{"hObjectParent", handle_field, 0, rm::NV50_MEMORY_VIRTUAL};
  if ((flags & rm::NVOS32_ALLOC_FLAGS_MEMORY_HANDLE_PROVIDED) != 0) {
    plan.handle = argument.Get32(handle_field);
  }
  exchange.Substitute(kArgument, prefix + "flags",
                      flags | rm::NVOS32_ALLOC_FLAGS_MEMORY_HANDLE_PROVIDED);

  // As the driver's _rmVidHeapControlAllocCommon.
  if ((flags & rm::NVOS32_ALLOC_FLAGS_VIRTUAL) == 0) {
    const bool video =
        rm::AttrLocation(argument.Get32(prefix + "attr")) == rm::NVOS32_ATTR_LOCATION_VIDMEM;
    plan.object_class = video ? rm::NV01_MEMORY_LOCAL_USER : rm::NV01_MEMORY_SYSTEM;
    plan.memory = PlanMemory(exchange, kArgument, prefix, video);
  }
  return Create(exchange, plan);
}

Verdict DupObject(Exchange& exchange) {
  Object* const original = exchange.ObjectIn("hObjectSrc");
  if (original == nullptr)
    return Denial{"hObjectSrc is not an object", rm::NV_ERR_OBJECT_NOT_FOUND};
  return Create(exchange, {.parent_field = "hParent",
                           .handle_field = "hObject",
                           .handle = exchange.Sent(kArgument).Get32("hObject"),
                           .object_class = original->object_class,
                           .gpu = original->gpu,
                           .original = original});
}

Verdict Free(Exchange& exchange) {
  Object* const object = exchange.ObjectIn("hObjectOld");
  Client* const client = exchange.client();
  if (object != client->root) return FreeObject(exchange, object);

  // The driver hears of it when the last call that names the client ends, which is mostly this one.
  // Before that, it could give the handle to another tenant.
  exchange.Answer();
  Guest& guest = exchange.guest();
  const std::lock_guard lock(guest.mutex);
  const auto found = guest.clients.find(object->guest);
  if (found != guest.clients.end() && found->second.get() == client) guest.clients.erase(found);
  return {};
}

// Every wider circle (all, the user, the GPU) shrinks to the calling process: the tenant's worker.
Verdict Share(Exchange& exchange, Part part) {
  const View policy = exchange.Sent(part);
  const uint64_t type = policy.Get("sharePolicy.type");
  uint32_t target = 0;
  if (type == rm::RS_SHARE_TYPE_CLIENT) {
    const std::lock_guard lock(exchange.guest().mutex);
    const Client* client = exchange.HoldClient(policy.Get("sharePolicy.target"));
    if (client == nullptr) {
      return Denial{"its target is not a client of this guest", rm::NV_ERR_INVALID_CLIENT};
    }
    // A policy outlives its target, whose handle may then go to another tenant.
    constexpr uint64_t kNarrowing =
        rm::RS_SHARE_ACTION_FLAG_REVOKE | rm::RS_SHARE_ACTION_FLAG_REQUIRE;
    if ((policy.Get("sharePolicy.action") & kNarrowing) != 0) target = client->root->host;
  } else if (type >= rm::RS_SHARE_TYPE_MAX) {
    return Denial{"it is an unknown kind of sharing", rm::NV_ERR_INVALID_ARGUMENT};
  }
  exchange.Substitute(part, "sharePolicy.target", target);
  if (type != rm::RS_SHARE_TYPE_NONE && target == 0) {
    exchange.Substitute(part, "sharePolicy.type", rm::RS_SHARE_TYPE_PID);
  }
  exchange.Forward();
  return {};
}

// The driver makes the control's object depend on the address space.
Verdict RegisterAddressSpace(Exchange& exchange, Object& target) {
  exchange.Forward();
  const std::lock_guard lock(exchange.guest().mutex);
  if (!exchange.succeeded() || target.state != Object::State::kLive) return {};
  for (const Exchange::Named& named : exchange.named()) {
    Object& space = *named.object;
    if (space.object_class == rm::FERMI_VASPACE_A && &space != &target &&
        space.state == Object::State::kLive && space.below.insert(&target).second) {
      target.above.push_back(&space);
    }
  }
  return {};
}

}  // namespace gpukit::broker
