#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "broker/engine/rules.h"
#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"

namespace gpukit::broker {
namespace {

using Kind = UvmRange::Kind;

Denial NoMemory(Denial denial) {
  denial.error = ENOMEM;
  return denial;
}

// Enters a range of a VM's in the driver and in the file's space, whose lock is held.
Verdict AddStandIn(Guest& guest, File& file, Kind kind, uint64_t base, uint64_t length) {
  UvmSpace& space = *file.uvm;
  UvmRange range = {kind, length, guest.Take({Resource::Kind::kObjects}),
                    guest.Take({Resource::Kind::kPinnedMemory}, length)};
  if (range.slot == nullptr) return NoMemory(TooManyObjects());
  if (range.memory == nullptr) return NoMemory(OverQuota(Resource::Kind::kPinnedMemory, length));

  if (const uint32_t status = guest.host.CreateExternalRange(file.number, base, length)) {
    return Denial{"the range is taken, or not whole pages", status};
  }
  if (space.stand_ins == nullptr && !guest.gpus.empty()) {
    space.stand_ins = std::make_unique<rm::RmClient>(guest.host.driver(), guest.host.abi());
    if (space.stand_ins->Connect(guest.gpus.front()) != rm::NV_OK) space.stand_ins.reset();
  }
  if (space.stand_ins != nullptr)
    range.stand_in = StandIn::Create(guest.host, *space.stand_ins, length);
  const auto map_on = [&](const Uuid& gpu) {
    return range.stand_in->MapOn(file.number, base, gpu);
  };
  if (range.stand_in == nullptr || !std::ranges::all_of(space.address_spaces, map_on)) {
    guest.host.FreeRange(file.number, base, length);
    return Denial{"the driver has no system memory for it", rm::NV_ERR_NO_MEMORY, ENOMEM};
  }
  space.ranges[base] = std::move(range);
  return {};
}

Verdict CreateRange(Exchange& exchange, UvmSpace& space, Kind kind) {
  Guest& guest = exchange.guest();
  const uint64_t base = exchange.Sent(kArgument).Get64("base");
  const uint64_t length = exchange.Sent(kArgument).Get64("length");
  if (kind == Kind::kPool && guest.reach == Reach::kWindow) {
    Verdict verdict = AddStandIn(guest, *exchange.file(), kind, base, length);
    if (!verdict) exchange.Answer();
    return verdict;
  }
  UvmRange range = {kind, length, guest.Take({Resource::Kind::kObjects})};
  if (range.slot == nullptr) return TooManyObjects();
  if (kind == Kind::kPool) {
    range.memory = guest.Take({Resource::Kind::kPinnedMemory}, length);
    if (range.memory == nullptr) return OverQuota(Resource::Kind::kPinnedMemory, length);
  }
  exchange.Forward();
  if (exchange.succeeded()) space.ranges[base] = std::move(range);
  return {};
}

void ForgetAddressSpace(UvmSpace& space, const Uuid& gpu) {
  space.address_spaces.erase(gpu);
  std::erase_if(space.channels, [&](const auto& entry) { return entry.second.gpu == gpu; });
}

UvmSpace& SpaceOf(const Exchange& exchange) { return *exchange.file()->uvm; }

// The external range that holds the addresses that a call names, or null.
UvmRange* ExternalRange(Exchange& exchange) {
  const Params argument = exchange.Sent(kArgument);
  UvmRange* const range = SpaceOf(exchange).Find(argument.Get64("base"), argument.Get64("length"));
  return range != nullptr && range->kind == Kind::kExternal ? range : nullptr;
}

Denial NotExternal() {
  return {"the addresses are not within an external range", rm::NV_ERR_INVALID_ADDRESS};
}

std::pair<uint32_t, uint32_t> ChannelOf(const Params& argument) {
  return {argument.Get("hClient"), argument.Get("hChannel")};
}

// One mmap of a UVM file. It keeps the file open, as it does in the kernel.
struct UvmHold {
  UvmHold(std::shared_ptr<File> its_file, uint64_t its_base, uint64_t its_length)
      : file(std::move(its_file)), base(its_base), length(its_length) {}
  UvmHold(const UvmHold&) = delete;
  UvmHold& operator=(const UvmHold&) = delete;

  ~UvmHold() {
    if (!by_uvm && !by_stand_in) return;
    const MutexLock lock(file->uvm->mutex);
    if (by_uvm) {
      file->host.driver().Unmapped(file->number, base, length);
    } else if (file->host.FreeRange(file->number, base, length)) {
      file->uvm->ranges.erase(base);
    }
  }

  const std::shared_ptr<File> file;
  const uint64_t base;
  const uint64_t length;
  bool by_uvm = false;
  bool by_stand_in = false;  // Of managed memory, which ends with it.
  std::vector<Charge> charges;
};

void NoteMapped(UvmRange& range, const Params& argument, const Object& object, const Charge& slot) {
  const uint64_t base = argument.Get64("base");
  const uint64_t end = base + argument.Get64("length");
  for (uint32_t i = 0; i < argument.Get("gpuAttributesCount"); ++i) {
    const Uuid gpu = argument.GetUuid("perGpuAttributes[].gpuUuid", i);
    range.Cut(gpu, base, end);
    range.pieces[{gpu, base}] = {end, object.is.memory, slot};
  }
}

// The driver's handle. 0 if the guest has freed that part, and perhaps used its number again.
uint32_t HandleOfPart(Exchange& exchange, const Object& whole, const PinnedPart& part) {
  const MutexLock lock(exchange.mutex());
  Object* const object = whole.client->Find(part.handle);
  if (object == nullptr || object->is.memory != whole.is.memory) return 0;
  ++object->pins;
  exchange.HoldPinned(*object);
  return object->host;
}

// Maps each part that the call covers, side by side. Those before a failure stay mapped.
Verdict MapParts(Exchange& exchange, UvmRange& range, const Object& whole, const Charge& slot) {
  const Params sent = exchange.Sent(kArgument);
  const uint64_t offset = sent.Get64("offset");
  const uint64_t length = sent.Get64("length");
  uint64_t size = 0;
  for (const PinnedPart& part : whole.is.parts) size += part.length;
  if (length == 0 || offset > size || length > size - offset) {
    return Denial{"it passes the end of hMemory", rm::NV_ERR_INVALID_OFFSET};
  }
  uint64_t start = 0;
  for (const PinnedPart& part : whole.is.parts) {
    const uint64_t from = std::max(start, offset);
    const uint64_t to = std::min(start + part.length, offset + length);
    if (from < to) {
      const std::span<const uint8_t> translated = exchange.Bytes(kArgument);
      std::vector<uint8_t> bytes(translated.begin(), translated.end());
      const Params call = exchange.ViewOf(exchange.walk().buffers[0].layout, bytes.data());
      call.Set("base", sent.Get64("base") + (from - offset));
      call.Set("length", to - from);
      call.Set("offset", from - start);
      call.Set("hMemory", HandleOfPart(exchange, whole, part));
      if (const uint32_t status = exchange.Repeat(bytes); status != rm::NV_OK) {
        return Denial{"the driver would not map a part of hMemory", status};
      }
      NoteMapped(range, call, whole, slot);
    }
    start += part.length;
  }
  exchange.Answer();
  return {};
}

}  // namespace

// Without this flag the GPU could reach the broker's own pageable memory.
Verdict InitializeUvm(Exchange& exchange) {
  const uint64_t flags = exchange.Sent(kArgument).Get64("flags");
  exchange.Substitute(kArgument, "flags", flags | rm::UVM_INIT_FLAGS_MULTI_PROCESS_SHARING_MODE);
  return Forward(exchange);
}

Verdict CreateExternalRange(Exchange& exchange) {
  return CreateRange(exchange, SpaceOf(exchange), Kind::kExternal);
}

Verdict AllocSemaphorePool(Exchange& exchange) {
  return CreateRange(exchange, SpaceOf(exchange), Kind::kPool);
}

Verdict FreeRange(Exchange& exchange) {
  UvmSpace& space = SpaceOf(exchange);
  const auto found = space.ranges.find(exchange.Sent(kArgument).Get64("base"));
  if (found != space.ranges.end() && found->second.kind == Kind::kManaged) {
    return Denial{"managed memory ends with its mapping", rm::NV_ERR_INVALID_ARGUMENT};
  }
  exchange.Forward();
  if (exchange.succeeded() && found != space.ranges.end()) space.ranges.erase(found);
  return {};
}

Verdict MapExternal(Exchange& exchange) {
  UvmRange* const range = ExternalRange(exchange);
  if (range == nullptr) return NotExternal();
  const Object* const object = exchange.ObjectIn("hMemory");
  if (object == nullptr) return Denial{"hMemory is not an object", rm::NV_ERR_OBJECT_NOT_FOUND};
  if (object->is.is_shared_data) return SharedDataOnGpu();
  const Charge slot = exchange.guest().Take({Resource::Kind::kObjects});
  if (slot == nullptr) return TooManyObjects();
  if (!object->is.parts.empty()) return MapParts(exchange, *range, *object, slot);
  exchange.Forward();
  if (exchange.succeeded()) NoteMapped(*range, exchange.Sent(kArgument), *object, slot);
  return {};
}

Verdict UnmapExternal(Exchange& exchange) {
  UvmRange* const range = ExternalRange(exchange);
  if (range == nullptr) return NotExternal();
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  const Params argument = exchange.Sent(kArgument);
  const uint64_t base = argument.Get64("base");
  range->Cut(argument.GetUuid("gpuUuid"), base, base + argument.Get64("length"));
  return {};
}

Verdict RegisterChannel(Exchange& exchange) {
  const Object* const channel = exchange.ObjectIn("hChannel");
  if (channel == nullptr) return Denial{"hChannel is not an object", rm::NV_ERR_OBJECT_NOT_FOUND};
  std::vector<Charge> charges = channel->is.holds;
  charges.push_back(exchange.guest().Take({Resource::Kind::kObjects}));
  if (charges.back() == nullptr) return TooManyObjects();
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  const Params argument = exchange.Sent(kArgument);
  SpaceOf(exchange).channels.insert(
      {ChannelOf(argument), {argument.GetUuid("gpuUuid"), std::move(charges)}});
  return {};
}

Verdict UnregisterChannel(Exchange& exchange) {
  exchange.Forward();
  if (exchange.succeeded()) SpaceOf(exchange).channels.extract(ChannelOf(exchange.Sent(kArgument)));
  return {};
}

Verdict RegisterGpu(Exchange& exchange) {
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  SpaceOf(exchange).gpus.insert(exchange.Sent(kArgument).GetUuid("gpu_uuid"));
  return {};
}

Verdict UnregisterGpu(Exchange& exchange) {
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  const Uuid gpu = exchange.Sent(kArgument).GetUuid("gpu_uuid");
  SpaceOf(exchange).gpus.erase(gpu);
  ForgetAddressSpace(SpaceOf(exchange), gpu);
  return {};
}

Verdict RegisterSpace(Exchange& exchange) {
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  const Uuid gpu = exchange.Sent(kArgument).GetUuid("gpuUuid");
  SpaceOf(exchange).address_spaces.insert(gpu);
  for (const auto& [base, range] : SpaceOf(exchange).ranges) {
    if (range.stand_in != nullptr && !range.stand_in->MapOn(exchange.file()->number, base, gpu)) {
      return Denial{"managed memory cannot be mapped on this GPU", rm::NV_ERR_NO_MEMORY};
    }
  }
  return {};
}

Verdict UnregisterSpace(Exchange& exchange) {
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  ForgetAddressSpace(SpaceOf(exchange), exchange.Sent(kArgument).GetUuid("gpuUuid"));
  return {};
}

Verdict CreateRangeGroup(Exchange& exchange) {
  Charge slot = exchange.guest().Take({Resource::Kind::kObjects});
  if (slot == nullptr) return TooManyObjects();
  const Params argument = exchange.Working(kArgument);
  argument.Set("rangeGroupId", 0);
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  SpaceOf(exchange).range_groups[argument.Get64("rangeGroupId")] = std::move(slot);
  return {};
}

Verdict DestroyRangeGroup(Exchange& exchange) {
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  SpaceOf(exchange).range_groups.erase(exchange.Sent(kArgument).Get64("rangeGroupId"));
  return {};
}

// Where managed memory should lie. A stand-in stays in system memory, where all reach it.
Verdict Advise(Exchange& exchange) {
  UvmSpace& space = SpaceOf(exchange);
  const Params argument = exchange.Sent(kArgument);
  MutexLock lock(space.mutex);
  const UvmRange* const range = space.Find(
      argument.Get64(argument.Has("base") ? "base" : "requestedBase"), argument.Get64("length"));
  const bool stand_in = range != nullptr && range->kind == Kind::kManaged;
  lock.unlock();
  if (!stand_in) {
    exchange.Forward();
  } else if (argument.Has("semaphoreAddress") && argument.Get64("semaphoreAddress") != 0) {
    return Denial{"a VM's managed memory is not prefetched in the background",
                  rm::NV_ERR_NOT_SUPPORTED};
  } else {
    exchange.Answer();
  }
  return {};
}

Verdict MapUvmFile(Guest& guest, const std::shared_ptr<File>& file, uint32_t pid, uint64_t offset,
                   uint64_t length, Mapping& mapping) {
  const auto hold = std::make_shared<UvmHold>(file, offset, length);  // Ends after the lock.
  UvmSpace& space = *file->uvm;
  const MutexLock lock(space.mutex);
  const auto found = space.ranges.find(offset);
  const bool pool = found != space.ranges.end() && found->second.kind == Kind::kPool &&
                    found->second.length == length;
  hold->charges = {guest.Take({Resource::Kind::kObjects}), pool ? found->second.memory : nullptr};
  if (hold->charges.front() == nullptr) return NoMemory(TooManyObjects());

  rm::Pages pages;
  int error = 0;
  if (guest.reach == Reach::kWindow) {
    if (!pool) {
      if (Verdict verdict = AddStandIn(guest, *file, Kind::kManaged, offset, length))
        return verdict;
      hold->by_stand_in = true;
    }
    error = space.ranges[offset].stand_in->Map(pages);
  } else {
    // The driver moves managed memory to whichever GPU touches it.
    for (size_t i = 0; !pool && i < guest.gpus.size(); ++i) {
      const Resource video = {Resource::Kind::kVideoMemory, guest.gpus[i].gpu_id};
      hold->charges.push_back(guest.Take(video, length, pid));
      if (hold->charges.back() == nullptr) return NoMemory(OverQuota(video.kind, length));
    }
    error = guest.host.driver().Map(file->number, offset, length, pages);
    hold->by_uvm = error == 0;
    space.handed_out = true;
  }
  if (error != 0) return Denial{"the driver does not map that range", 0, -error};
  mapping = {std::move(pages.descriptor), pages.offset, Caching::kWriteBack, hold};
  return {};
}

}  // namespace gpukit::broker
