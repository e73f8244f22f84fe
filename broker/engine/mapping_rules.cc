#include <cerrno>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "broker/engine/rules.h"
#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"

namespace gpukit::broker {
namespace {

// The addresses that a guest is given lie above any of its own.
constexpr uint64_t kGuestAddresses = uint64_t{1} << 60;

// NVOS33_FLAGS_MAP_FIXED and _RESERVE_ON_UNMAP are about the caller's address space.
constexpr uint64_t kAddressFlags = (1 << 18) | (1 << 19);

// The driver reports its choice in NVOS33_FLAGS_CACHING_TYPE.
Caching CachingOf(const File& file, uint64_t flags) {
  if (file.node.kind == rm::Node::Kind::kControl) return Caching::kWriteBack;
  switch ((flags >> 23) & 7) {
    case 0:
    case 5:
      return Caching::kWriteBack;
    case 2:
      return Caching::kWriteCombining;
    default:
      return Caching::kUncached;
  }
}

Denial NoMemoryObject() { return {"hMemory is not an object", rm::NV_ERR_OBJECT_NOT_FOUND}; }
Denial NoMapping() { return {"nothing is mapped at that address", rm::NV_ERR_OBJECT_NOT_FOUND}; }

}  // namespace

Denial SharedDataOnGpu() {
  return {"the driver's shared data shows the whole GPU", rm::NV_ERR_NOT_SUPPORTED};
}

Verdict Arming::Begin() {
  std::shared_ptr<File> file = exchange_.NamedFile();
  if (file == nullptr || file->uvm != nullptr) {
    return Denial{"fd is not a file to map", rm::NV_ERR_INVALID_ARGUMENT};
  }
  slot_ = exchange_.guest().Take({Resource::Kind::kObjects});
  if (slot_ == nullptr) return TooManyObjects();
  const MutexLock lock(exchange_.guest().tenancy.mutex);
  if (file->use != File::Use::kNone) {
    return Denial{"fd has a mapping or events already", rm::NV_ERR_STATE_IN_USE};
  }
  file->use = File::Use::kMapping;
  file_ = std::move(file);
  return {};
}

void Arming::End(Object& object, std::string_view field, uint64_t host_address, Caching caching) {
  Guest& guest = exchange_.guest();
  std::shared_ptr<Readings> readings;
  if (object.is.is_shared_data) {
    const rm::Call& row = *guest.host.abi().Find(rm::CallKind::kClass, object.is.object_class);
    readings = std::make_shared<Readings>(row.page);
    guest.tenancy.Track(readings);
  }
  const MutexLock lock(guest.tenancy.mutex);
  file_->armed = {object.is.memory, caching, readings};
  // Callers add the offset within the page to what mmap returns.
  const uint64_t address =
      kGuestAddresses + ++guest.cpu_mappings_made * kPageBytes + host_address % kPageBytes;
  object.cpu_mappings.insert({address, {host_address, std::move(slot_), readings}});
  exchange_.Working(kArgument).Set(field, address);
}

Arming::~Arming() {
  if (file_ == nullptr) return;
  const MutexLock lock(exchange_.guest().tenancy.mutex);
  if (!file_->armed) file_->use = File::Use::kNone;
}

Verdict MapMemory(Exchange& exchange) {
  Object* const object = exchange.ObjectIn("params.hMemory");
  if (object == nullptr) return NoMemoryObject();
  if (!object->is.mappable) {
    return Denial{"objects of this class are not mapped", rm::NV_ERR_NOT_SUPPORTED};
  }
  Arming arming(exchange);
  if (Verdict verdict = arming.Begin()) return verdict;
  const Params argument = exchange.Working(kArgument);
  const uint64_t flags = argument.Get64("params.flags");
  argument.Set("params.flags", flags & ~kAddressFlags);
  const uint64_t address = exchange.ForwardForAddress("params.pLinearAddress");
  argument.Set("params.flags", argument.Get64("params.flags") | (flags & kAddressFlags));
  if (exchange.succeeded()) {
    arming.End(*object, "params.pLinearAddress", address,
               CachingOf(*exchange.NamedFile(), argument.Get64("params.flags")));
  }
  return {};
}

Verdict UnmapMemory(Exchange& exchange) {
  Object* const object = exchange.ObjectIn("hMemory");
  if (object == nullptr) return NoMemoryObject();
  MutexLock lock(exchange.mutex());
  auto mapping = object->cpu_mappings.extract(exchange.Sent(kArgument).Get64("pLinearAddress"));
  lock.unlock();
  if (!mapping) return NoMapping();
  exchange.Substitute(kArgument, "pLinearAddress", mapping.mapped().host_address);
  exchange.Forward();
  lock.lock();
  if (!exchange.succeeded()) object->cpu_mappings.insert(std::move(mapping));
  return {};
}

// The caller says where mmap put the pages. The driver need not know.
Verdict MoveMapping(Exchange& exchange) {
  Object* const object = exchange.ObjectIn("hMemory");
  if (object == nullptr) return NoMemoryObject();
  const Params argument = exchange.Sent(kArgument);
  const MutexLock lock(exchange.mutex());
  auto mapping = object->cpu_mappings.extract(argument.Get64("pOldCpuAddress"));
  if (!mapping) return NoMapping();
  mapping.key() = argument.Get64("pNewCpuAddress");
  object->cpu_mappings.insert(std::move(mapping));
  exchange.Answer();
  return {};
}

Verdict MapForGpu(Exchange& exchange) {
  Object* const object = exchange.ObjectIn("hMemory");
  if (object == nullptr) return NoMemoryObject();
  if (object->is.is_shared_data) return SharedDataOnGpu();
  Charge slot = exchange.guest().Take({Resource::Kind::kObjects});
  if (slot == nullptr) return TooManyObjects();
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  const Params argument = exchange.Working(kArgument);
  const MutexLock lock(exchange.mutex());
  object->gpu_mappings.insert({{argument.Get("hDma"), argument.Get64("dmaOffset")},
                               {argument.Get64("length"), std::move(slot)}});
  return {};
}

// A mapping that goes in parts counts until its memory is freed.
Verdict UnmapForGpu(Exchange& exchange) {
  exchange.Forward();
  Object* const object = exchange.ObjectIn("hMemory");
  if (object == nullptr || !exchange.succeeded()) return {};
  const Params argument = exchange.Sent(kArgument);
  const uint64_t size = argument.Has("size") ? argument.Get64("size") : 0;
  const MutexLock lock(exchange.mutex());
  const auto found = object->gpu_mappings.find({argument.Get("hDma"), argument.Get64("dmaOffset")});
  if (found != object->gpu_mappings.end() && (size == 0 || size >= found->second.length)) {
    object->gpu_mappings.erase(found);
  }
  return {};
}

// NVML reads the page as soon as this returns.
Verdict PollSharedData(Exchange& exchange) {
  exchange.Forward();
  exchange.guest().tenancy.CopyReadings();
  return {};
}

Verdict MapArmedFile(Guest& guest, File& file, uint64_t offset, uint64_t length, Mapping& mapping) {
  MutexLock lock(guest.tenancy.mutex);
  const std::optional<File::Armed> armed = file.armed;
  lock.unlock();
  if (!armed) return Denial{"no call has given the file a mapping"};
  std::vector<Charge> charges = {armed->memory, guest.Take({Resource::Kind::kObjects})};
  if (charges.back() == nullptr)
    return Denial{.why = "too many objects", .error = ENOMEM, .by_quota = true};

  rm::Pages pages;
  if (const int error =
          armed->readings != nullptr
              ? armed->readings->Map(guest.host.driver(), file.number, offset, length, pages)
              : guest.host.driver().Map(file.number, offset, length, pages)) {
    return Denial{"the driver does not map that range", 0, -error};
  }
  mapping = {std::move(pages.descriptor), pages.offset, armed->caching};
  mapping.hold = std::make_shared<std::vector<Charge>>(std::move(charges));
  if (guest.reach != Reach::kWindow && pages.in_use) {
    guest.tenancy.Watch(std::move(pages.in_use), std::exchange(mapping.hold, nullptr));
  }
  return {};
}

}  // namespace gpukit::broker
