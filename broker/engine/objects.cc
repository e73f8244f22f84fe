#include "broker/engine/objects.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

// RS_UNIQUE_HANDLE_BASE: the driver numbers objects from here, its own hidden ones too.
constexpr uint32_t kDriverHandles = 0xcaf00000;
constexpr uint32_t kDriverHandleCount = 0x80000;

constexpr uint32_t kRenamedHandles = 0x6b000000;

Object* IfLive(Object* object) { return object->state == Object::State::kLive ? object : nullptr; }

}  // namespace

File::File(const Host& its_host, rm::Node its_node, int its_number, Charge its_charge)
    : host(its_host),
      node(its_node),
      number(its_number),
      charge(std::move(its_charge)),
      uvm(node.kind == rm::Node::Kind::kUvm ? std::make_unique<UvmSpace>() : nullptr) {}

File::~File() {
  // Whoever has kept the descriptor keeps an empty one.
  if (uvm != nullptr && uvm->handed_out) {
    for (const auto& [base, range] : uvm->ranges) host.FreeRange(number, base, range.length);
    for (const Uuid& gpu : uvm->gpus) host.UnregisterGpu(number, gpu);
  }
  host.driver().Close(number);
}

Object* DeviceAbove(const Object& object) {
  for (const Object* at = &object; !at->above.empty(); at = at->above.front()) {
    if (at->above.front()->is.object_class == rm::NV01_DEVICE_0) return at->above.front();
  }
  return nullptr;
}

Object* SubdeviceOf(const Object& device) {
  const auto found = std::ranges::find_if(device.below, [](const Object* below) {
    return below->is.object_class == rm::NV20_SUBDEVICE_0;
  });
  return found == device.below.end() ? nullptr : *found;
}

Client::Client(uint64_t its_owner, std::shared_ptr<File> its_file, uint32_t its_pid,
               uint32_t its_user, uint32_t guest, uint32_t host, Charge slot)
    : owner(its_owner), file(std::move(its_file)), pid(its_pid), user(its_user) {
  auto object = std::make_unique<Object>(Object{.client = this,
                                                .guest = guest,
                                                .host = host,
                                                .state = Object::State::kLive,
                                                .is = {rm::NV01_ROOT_CLIENT},
                                                .slot = std::move(slot)});
  root = by_guest[guest] = object.get();
  by_host[host] = std::move(object);
}

Client::~Client() {
  if (file->host.Free(InDriver(*root))) return;
  const MutexLock lock(file->unfreed_mutex);
  for (auto& [host, object] : by_host) file->unfreed.emplace_back(std::move(object));
}

Object* Client::Find(uint32_t guest) const {
  const auto found = by_guest.find(guest);
  return found == by_guest.end() ? nullptr : IfLive(found->second);
}

Object* Client::FindByHost(uint32_t host) const {
  const auto found = by_host.find(host);
  return found == by_host.end() ? nullptr : IfLive(found->second.get());
}

Object* Client::Reserve(uint32_t guest) {
  if (guest == kSentinelHandle || by_guest.contains(guest)) return nullptr;
  while (guest == 0 || guest == kSentinelHandle || by_guest.contains(guest)) {
    guest = kDriverHandles + chosen_++;
  }

  // An object's handle means something only within its client, so it keeps the guest's number if it
  // can: undocumented controls may carry it where no table says.
  uint32_t host = guest;
  while (host == 0 || host == kSentinelHandle || host == kNoSuchHandle ||
         host - kDriverHandles < kDriverHandleCount || by_host.contains(host)) {
    host = kRenamedHandles + renamed_++;
  }
  auto& object = by_host[host];
  object =
      std::make_unique<Object>(Object{.client = this, .guest = guest, .host = host, .pins = 1});
  return by_guest[guest] = object.get();
}

bool Client::Adopt(Object& object) {
  if (!std::ranges::all_of(object.above, IfLive)) return false;
  for (Object* above : object.above) above->below.insert(&object);
  object.state = Object::State::kLive;
  if (object.run != nullptr) scheduled.insert(&object);
  return true;
}

std::vector<Object*> Client::Remove(Object& object) {
  if (object.state != Object::State::kLive) return {};
  std::vector<Object*> removed = {&object};
  std::vector<Object*> dependants;
  object.state = Object::State::kFreed;
  for (size_t i = 0; i < removed.size(); ++i) {
    for (Object* below : removed[i]->below) {
      if (std::exchange(below->state, Object::State::kFreed) == Object::State::kLive) {
        removed.push_back(below);
      }
    }
  }
  for (Object* gone : removed) {
    ++gone->pins;
    if (gone != &object && IfLive(gone->above.front()) != nullptr) {
      ++gone->pins;
      dependants.push_back(gone);
    }
    for (Object* above : gone->above) above->below.erase(gone);
    gone->above.clear();
    scheduled.erase(gone);
    ForgetGuestHandle(*gone);
  }
  for (Object* gone : removed) Unpin(*gone);
  return dependants;
}

void Client::Unpin(Object& object) {
  if (--object.pins > 0 || object.state == Object::State::kLive) return;
  ForgetGuestHandle(object);
  const uint32_t host = object.host;
  by_host.erase(host);
}

void Client::ForgetGuestHandle(const Object& object) {
  const auto found = by_guest.find(object.guest);
  if (found != by_guest.end() && found->second == &object) by_guest.erase(found);
}

}  // namespace gpukit::broker
