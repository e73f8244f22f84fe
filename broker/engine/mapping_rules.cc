#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "broker/engine/rules.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

constexpr auto kArgument = Exchange::Part::kArgument;

// The addresses that a guest is given lie above any of its own.
constexpr uint64_t kGuestAddresses = uint64_t{1} << 60;

// NVOS33_FLAGS_MAP_FIXED and _RESERVE_ON_UNMAP are about the caller's address space.
constexpr uint64_t kAddressFlags = (1 << 18) | (1 << 19);

// Besides memory: the doorbell, and a channel's control page. The others show the whole GPU.
bool IsMappable(const Object& object) {
  const uint32_t family = object.object_class > 0xffU ? object.object_class & 0xff : 0;
  return object.memory != nullptr || family == 0x61 || family == 0x6f || IsSharedData(object);
}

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

// They cost nothing until the guest touches them, as does its other memory.
int MapBlank(uint64_t offset, uint64_t length, rm::Pages& pages) {
  constexpr uint64_t kMostBytes = 16 * kPageBytes;
  if (offset != 0 || length > kMostBytes) return -EINVAL;
  pages.descriptor = Descriptor(
      static_cast<int>(syscall(SYS_memfd_create, "gpukit-blank", MFD_CLOEXEC | MFD_ALLOW_SEALING)));
  if (const int error = pages.descriptor.error()) return -error;
  pages.in_use = [] { return false; };
  const int file = pages.descriptor.get();
  const bool made = ftruncate(file, static_cast<off_t>(length)) == 0 &&
                    fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0;
  return made ? 0 : -errno;
}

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
  const std::lock_guard lock(exchange_.guest().mutex);
  if (file->use != File::Use::kNone) {
    return Denial{"fd has a mapping or events already", rm::NV_ERR_STATE_IN_USE};
  }
  file->use = File::Use::kMapping;
  file_ = std::move(file);
  return {};
}

void Arming::End(Object& object, std::string_view field, uint64_t host_address, Caching caching) {
  Guest& guest = exchange_.guest();
  const std::lock_guard lock(guest.mutex);
  file_->armed = {object.memory, caching, IsSharedData(object)};
  // Callers add the offset within the page to what mmap returns.
  const uint64_t address =
      kGuestAddresses + ++guest.cpu_mappings_made * kPageBytes + host_address % kPageBytes;
  object.cpu_mappings.insert({address, {host_address, std::move(slot_)}});
  exchange_.Working(kArgument).Set(field, address);
}

Arming::~Arming() {
  if (file_ == nullptr) return;
  const std::lock_guard lock(exchange_.guest().mutex);
  if (!file_->armed) file_->use = File::Use::kNone;
}

Verdict MapMemory(Exchange& exchange) {
  Object* const object = exchange.ObjectIn("params.hMemory");
  if (object == nullptr) return NoMemoryObject();
  if (!IsMappable(*object)) {
    return Denial{"objects of this class are not mapped", rm::NV_ERR_NOT_SUPPORTED};
  }
  Arming arming(exchange);
  if (Verdict verdict = arming.Begin()) return verdict;
  const View argument = exchange.Working(kArgument);
  const uint64_t flags = argument.Get("params.flags");
  argument.Set("params.flags", flags & ~kAddressFlags);
  const uint64_t address = exchange.ForwardForAddress("params.pLinearAddress");
  argument.Set("params.flags", argument.Get("params.flags") | (flags & kAddressFlags));
  if (exchange.succeeded()) {
    arming.End(*object, "params.pLinearAddress", address,
               CachingOf(*exchange.NamedFile(), argument.Get("params.flags")));
  }
  return {};
}

Verdict UnmapMemory(Exchange& exchange) {
  Object* const object = exchange.ObjectIn("hMemory");
  if (object == nullptr) return NoMemoryObject();
  std::unique_lock lock(exchange.guest().mutex);
  auto mapping = object->cpu_mappings.extract(exchange.Sent(kArgument).Get("pLinearAddress"));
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
  const View argument = exchange.Sent(kArgument);
  const std::lock_guard lock(exchange.guest().mutex);
  auto mapping = object->cpu_mappings.extract(argument.Get("pOldCpuAddress"));
  if (!mapping) return NoMapping();
  mapping.key() = argument.Get("pNewCpuAddress");
  object->cpu_mappings.insert(std::move(mapping));
  exchange.Answer();
  return {};
}

Verdict MapForGpu(Exchange& exchange) {
  Object* const object = exchange.ObjectIn("hMemory");
  if (object == nullptr) return NoMemoryObject();
  if (IsSharedData(*object)) return SharedDataOnGpu();
  Charge slot = exchange.guest().Take({Resource::Kind::kObjects});
  if (slot == nullptr) return TooManyObjects();
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  const View argument = exchange.Working(kArgument);
  const std::lock_guard lock(exchange.guest().mutex);
  object->gpu_mappings.insert({{argument.Get32("hDma"), argument.Get("dmaOffset")},
                               {argument.Get("length"), std::move(slot)}});
  return {};
}

// A mapping that goes in parts counts until its memory is freed.
Verdict UnmapForGpu(Exchange& exchange) {
  exchange.Forward();
  Object* const object = exchange.ObjectIn("hMemory");
  if (object == nullptr || !exchange.succeeded()) return {};
  const View argument = exchange.Sent(kArgument);
  const uint64_t size = argument.Has("size") ? argument.Get("size") : 0;
  const std::lock_guard lock(exchange.guest().mutex);
  const auto found = object->gpu_mappings.find({argument.Get32("hDma"), argument.Get("dmaOffset")});
  if (found != object->gpu_mappings.end() && (size == 0 || size >= found->second.length)) {
    object->gpu_mappings.erase(found);
  }
  return {};
}

Verdict MapArmedFile(Guest& guest, File& file, uint64_t offset, uint64_t length, Mapping& mapping) {
  std::unique_lock lock(guest.mutex);
  const std::optional<File::Armed> armed = file.armed;
  lock.unlock();
  if (!armed) return Denial{"no call has given the file a mapping"};
  std::vector<Charge> charges = {armed->memory, guest.Take({Resource::Kind::kObjects})};
  if (charges.back() == nullptr) return Denial{"too many objects", 0, ENOMEM};

  rm::Pages pages;
  if (const int error = armed->blank
                            ? MapBlank(offset, length, pages)
                            : guest.host.driver().Map(file.number, offset, length, pages)) {
    return Denial{"the driver does not map that range", 0, -error};
  }
  mapping = {std::move(pages.descriptor), pages.offset, armed->caching};
  if (guest.reach == Reach::kWindow || !pages.in_use) {
    mapping.hold = std::make_shared<std::vector<Charge>>(std::move(charges));
  } else {
    guest.Watch(std::move(pages.in_use), std::move(charges));
  }
  return {};
}

}  // namespace gpukit::broker
