#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "broker/engine/own_call.h"
#include "broker/engine/rules.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

constexpr auto kArgument = Exchange::Part::kArgument;
using Kind = UvmRange::Kind;

Denial BadRange(std::string why) { return {std::move(why), rm::NV_ERR_INVALID_ADDRESS}; }

Denial NoMemory(Denial denial) {
  denial.error = ENOMEM;
  return denial;
}

// The object that a UVM call names, which has at most one.
const Object* NamedObject(const Exchange& exchange) {
  return exchange.named().empty() ? nullptr : exchange.named().front().object;
}

// Enters a range of a VM's in the driver and in the file's space, whose lock is held.
Verdict AddStandIn(Guest& guest, File& file, Kind kind, uint64_t base, uint64_t length) {
  UvmSpace& space = *file.uvm;
  UvmRange range = {kind, length, guest.Take({Resource::Kind::kObjects}),
                    guest.Take({Resource::Kind::kPinnedMemory}, length)};
  if (range.slot == nullptr) return NoMemory(TooManyObjects());
  if (range.memory == nullptr) return NoMemory(OverQuota(Resource::Kind::kPinnedMemory, length));

  OwnCall create(guest.host.abi(), rm::CallKind::kUvm, rm::UVM_CREATE_EXTERNAL_RANGE);
  create.view.Set("base", base);
  create.view.Set("length", length);
  if (const uint32_t status = create.Send(guest.host.driver(), file.number)) {
    return Denial{"the range is taken, or not whole pages", status};
  }
  if (space.stand_ins == nullptr && !guest.gpus.empty()) {
    space.stand_ins = StandInClient::Create(guest.host, guest.gpus.front());
  }
  if (space.stand_ins != nullptr) range.stand_in = StandIn::Create(*space.stand_ins, length);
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
  const uint64_t base = exchange.Sent(kArgument).Get("base");
  const uint64_t length = exchange.Sent(kArgument).Get("length");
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

Verdict FreeRange(Exchange& exchange, UvmSpace& space) {
  const auto found = space.ranges.find(exchange.Sent(kArgument).Get("base"));
  if (found != space.ranges.end() && found->second.kind == Kind::kManaged) {
    return Denial{"managed memory ends with its mapping", rm::NV_ERR_INVALID_ARGUMENT};
  }
  exchange.Forward();
  if (exchange.succeeded() && found != space.ranges.end()) space.ranges.erase(found);
  return {};
}

// Maps or unmaps part of an external range.
Verdict ChangeExternal(Exchange& exchange, UvmSpace& space, bool maps) {
  const View argument = exchange.Sent(kArgument);
  const uint64_t base = argument.Get("base");
  const uint64_t length = argument.Get("length");
  UvmRange* const range = space.Find(base, length);
  if (range == nullptr || range->kind != Kind::kExternal) {
    return BadRange("the addresses are not within an external range");
  }
  if (!maps) {
    exchange.Forward();
    if (exchange.succeeded()) range->Cut(argument.GetUuid("gpuUuid"), base, base + length);
    return {};
  }

  const Object* const object = NamedObject(exchange);
  if (object == nullptr) return Denial{"hMemory is not an object", rm::NV_ERR_OBJECT_NOT_FOUND};
  if (IsSharedData(*object)) return SharedDataOnGpu();
  const Charge slot = exchange.guest().Take({Resource::Kind::kObjects});
  if (slot == nullptr) return TooManyObjects();
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  constexpr std::string_view kGpus = "perGpuAttributes[].gpuUuid";
  const uint64_t count =
      std::min<uint64_t>(argument.Get("gpuAttributesCount"), argument.Field(kGpus).count);
  for (uint32_t i = 0; i < count; ++i) {
    const Uuid gpu = argument.GetUuid(kGpus, i);
    range->Cut(gpu, base, base + length);
    range->pieces[{gpu, base}] = {base + length, object->memory, slot};
  }
  return {};
}

Verdict ChangeChannel(Exchange& exchange, UvmSpace& space, bool registers) {
  const View argument = exchange.Sent(kArgument);
  const std::pair key(argument.Get32("hClient"), argument.Get32("hChannel"));
  if (!registers) {
    exchange.Forward();
    if (exchange.succeeded()) space.channels.extract(key);
    return {};
  }
  const Object* const channel = NamedObject(exchange);
  if (channel == nullptr) return Denial{"hChannel is not an object", rm::NV_ERR_OBJECT_NOT_FOUND};
  std::vector<Charge> charges = channel->holds;
  charges.push_back(exchange.guest().Take({Resource::Kind::kObjects}));
  if (charges.back() == nullptr) return TooManyObjects();
  exchange.Forward();
  if (exchange.succeeded()) {
    space.channels.insert({key, {argument.GetUuid("gpuUuid"), std::move(charges)}});
  }
  return {};
}

void ForgetAddressSpace(UvmSpace& space, const Uuid& gpu) {
  space.address_spaces.erase(gpu);
  std::erase_if(space.channels, [&](const auto& entry) { return entry.second.gpu == gpu; });
}

Verdict ChangeGpus(Exchange& exchange, UvmSpace& space) {
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  const View argument = exchange.Sent(kArgument);
  const Uuid gpu = argument.GetUuid(argument.Has("gpuUuid") ? "gpuUuid" : "gpu_uuid");
  switch (exchange.call().number) {
    case rm::UVM_REGISTER_GPU:
      space.gpus.insert(gpu);
      break;
    case rm::UVM_UNREGISTER_GPU:
      space.gpus.erase(gpu);
      ForgetAddressSpace(space, gpu);
      break;
    case rm::UVM_REGISTER_GPU_VASPACE:
      space.address_spaces.insert(gpu);
      for (const auto& [base, range] : space.ranges) {
        if (range.stand_in != nullptr &&
            !range.stand_in->MapOn(exchange.file()->number, base, gpu)) {
          return Denial{"managed memory cannot be mapped on this GPU", rm::NV_ERR_NO_MEMORY};
        }
      }
      break;
    default:
      ForgetAddressSpace(space, gpu);
  }
  return {};
}

Verdict ChangeRangeGroups(Exchange& exchange, UvmSpace& space, bool creates) {
  Charge slot = creates ? exchange.guest().Take({Resource::Kind::kObjects}) : nullptr;
  if (creates && slot == nullptr) return TooManyObjects();
  const View argument = exchange.Working(kArgument);
  if (creates) argument.Set("rangeGroupId", 0);
  exchange.Forward();
  if (!exchange.succeeded()) return {};
  if (creates) {
    space.range_groups[argument.Get("rangeGroupId")] = std::move(slot);
  } else {
    space.range_groups.erase(exchange.Sent(kArgument).Get("rangeGroupId"));
  }
  return {};
}

// Where managed memory should lie. A stand-in stays in system memory, where all reach it.
Verdict Advise(Exchange& exchange, UvmSpace& space) {
  const View argument = exchange.Sent(kArgument);
  std::unique_lock lock(space.mutex);
  const UvmRange* const range = space.Find(
      argument.Get(argument.Has("base") ? "base" : "requestedBase"), argument.Get("length"));
  const bool stand_in = range != nullptr && range->kind == Kind::kManaged;
  lock.unlock();
  if (!stand_in) {
    exchange.Forward();
  } else if (argument.Has("semaphoreAddress") && argument.Get("semaphoreAddress") != 0) {
    return Denial{"a VM's managed memory is not prefetched in the background",
                  rm::NV_ERR_NOT_SUPPORTED};
  } else {
    exchange.Answer();
  }
  return {};
}

// These change what the file holds, and run under its lock.
Verdict Change(Exchange& exchange, UvmSpace& space) {
  const uint32_t number = exchange.call().number;
  switch (number) {
    case rm::UVM_CREATE_EXTERNAL_RANGE:
    case rm::UVM_MAP_DYNAMIC_PARALLELISM_REGION:
      return CreateRange(exchange, space, Kind::kExternal);
    case rm::UVM_ALLOC_SEMAPHORE_POOL:
      return CreateRange(exchange, space, Kind::kPool);
    case rm::UVM_FREE:
      return FreeRange(exchange, space);
    case rm::UVM_MAP_EXTERNAL_ALLOCATION:
    case rm::UVM_UNMAP_EXTERNAL:
      return ChangeExternal(exchange, space, number == rm::UVM_MAP_EXTERNAL_ALLOCATION);
    case rm::UVM_REGISTER_CHANNEL:
    case rm::UVM_UNREGISTER_CHANNEL:
      return ChangeChannel(exchange, space, number == rm::UVM_REGISTER_CHANNEL);
    case rm::UVM_REGISTER_GPU:
    case rm::UVM_UNREGISTER_GPU:
    case rm::UVM_REGISTER_GPU_VASPACE:
    case rm::UVM_UNREGISTER_GPU_VASPACE:
      return ChangeGpus(exchange, space);
    case rm::UVM_CREATE_RANGE_GROUP:
    case rm::UVM_DESTROY_RANGE_GROUP:
      return ChangeRangeGroups(exchange, space, number == rm::UVM_CREATE_RANGE_GROUP);
    default:
      // A new call may make something, so a row in the table is not enough.
      return Denial{"this call is not supported", rm::NV_ERR_NOT_SUPPORTED, EOPNOTSUPP};
  }
}

// One mmap of a UVM file. It keeps the file open, as it does in the kernel.
struct UvmHold {
  UvmHold(std::shared_ptr<File> its_file, uint64_t its_base, uint64_t its_length)
      : file(std::move(its_file)), base(its_base), length(its_length) {}
  UvmHold(const UvmHold&) = delete;
  UvmHold& operator=(const UvmHold&) = delete;

  ~UvmHold() {
    if (!by_uvm && !by_stand_in) return;
    const std::lock_guard lock(file->uvm->mutex);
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

}  // namespace

Verdict ScreenUvm(const Exchange& exchange) {
  const rm::Layout* const layout = exchange.call().params;
  const bool about_memory =
      layout != nullptr && (layout->Find("base") != nullptr || layout->Find("length") != nullptr);
  if (about_memory && exchange.guest().reach == Reach::kNone) return OutOfReach();
  return {};
}

Verdict ServeUvm(Exchange& exchange) {
  UvmSpace& space = *exchange.file()->uvm;
  switch (exchange.call().number) {
    case rm::UVM_INITIALIZE:
      // Without this flag the GPU could reach the broker's own pageable memory.
      exchange.Substitute(
          kArgument, "flags",
          exchange.Sent(kArgument).Get("flags") | rm::UVM_INIT_FLAGS_MULTI_PROCESS_SHARING_MODE);
      [[fallthrough]];
    case rm::UVM_DEINITIALIZE:
    case rm::UVM_MM_INITIALIZE:
    case rm::UVM_PAGEABLE_MEM_ACCESS:
    case rm::UVM_ENABLE_PEER_ACCESS:
    case rm::UVM_DISABLE_PEER_ACCESS:
    case rm::UVM_MIGRATE_RANGE_GROUP:
    case rm::UVM_VALIDATE_VA_RANGE:
      exchange.Forward();
      return {};
    case rm::UVM_MIGRATE:
    case rm::UVM_SET_RANGE_GROUP:
    case rm::UVM_SET_PREFERRED_LOCATION:
    case rm::UVM_UNSET_PREFERRED_LOCATION:
    case rm::UVM_SET_ACCESSED_BY:
    case rm::UVM_UNSET_ACCESSED_BY:
    case rm::UVM_ENABLE_READ_DUPLICATION:
    case rm::UVM_DISABLE_READ_DUPLICATION:
      return Advise(exchange, space);
    default: {
      const std::lock_guard lock(space.mutex);
      return Change(exchange, space);
    }
  }
}

Verdict MapUvmFile(Guest& guest, const std::shared_ptr<File>& file, uint32_t pid, uint64_t offset,
                   uint64_t length, Mapping& mapping) {
  const auto hold = std::make_shared<UvmHold>(file, offset, length);  // Ends after the lock.
  UvmSpace& space = *file->uvm;
  const std::lock_guard lock(space.mutex);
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
