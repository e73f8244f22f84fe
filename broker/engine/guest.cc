#include "broker/engine/guest.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

// RS_UNIQUE_HANDLE_BASE: the driver numbers objects from here, its own hidden ones too.
constexpr uint32_t kDriverHandles = 0xcaf00000;
constexpr uint32_t kDriverHandleCount = 0x80000;

constexpr uint32_t kRenamedHandles = 0x6b000000;

// Apart from the driver's 0xc1d00000, so that a missed translation cannot work by luck.
constexpr uint32_t kGuestClients = 0xc1a00000;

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

Client::Client(std::shared_ptr<File> its_file, uint32_t its_pid, uint32_t guest, uint32_t host,
               Charge slot)
    : file(std::move(its_file)), pid(its_pid) {
  auto object = std::make_unique<Object>(Object{.client = this,
                                                .guest = guest,
                                                .host = host,
                                                .state = Object::State::kLive,
                                                .object_class = rm::NV01_ROOT_CLIENT,
                                                .slot = std::move(slot)});
  root = by_guest[guest] = object.get();
  by_host[host] = std::move(object);
}

Client::~Client() {
  if (file->host.Free(InDriver(*root))) return;
  const std::lock_guard lock(file->unfreed_mutex);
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

Charge Guest::Take(Resource resource, uint64_t amount, uint32_t pid) {
  if (Charge charge = account.Take(resource, amount, pid)) return charge;
  Sweep();
  return account.Take(resource, amount, pid);
}

void Guest::Watch(std::function<bool()> in_use, std::vector<Charge> charges) {
  constexpr size_t kFew = 64;
  std::unique_lock lock(watched_mutex_);
  watched_.push_back({std::move(in_use), std::move(charges)});
  const bool due = watched_.size() > kFew + 2 * left_by_sweep_;
  lock.unlock();
  if (due) Sweep();
}

bool Guest::Sweep() {
  const std::lock_guard lock(watched_mutex_);
  std::erase_if(watched_, [](const Watched& watched) { return !watched.in_use(); });
  left_by_sweep_ = watched_.size();
  return !watched_.empty();
}

bool Guest::HasGpu(uint64_t gpu_id) const {
  return std::ranges::any_of(gpus, [&](const rm::GpuInfo& gpu) { return gpu.gpu_id == gpu_id; });
}

bool Guest::HasGpuUuid(const uint8_t* uuid) const {
  std::string text = "GPU";
  for (int i = 0; i < 16; ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    for (const int shift : {4, 0}) text += "0123456789abcdef"[(uuid[i] >> shift) & 15];
  }
  return std::ranges::any_of(gpus, [&](const rm::GpuInfo& gpu) { return gpu.uuid == text; });
}

int Guest::NextFile() {
  do {
    last_file_ = last_file_ == INT_MAX ? 1 : last_file_ + 1;
  } while (files.contains(last_file_));
  return last_file_;
}

uint32_t Guest::NextClient() {
  uint32_t handle = 0;
  while (handle == 0 || handle == kSentinelHandle || clients.contains(handle)) {
    handle = kGuestClients + ++last_client_;
  }
  return handle;
}

}  // namespace gpukit::broker
