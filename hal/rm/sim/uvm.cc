#include "hal/rm/sim/uvm.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <span>

#include "hal/rm/sim/channels.h"
#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {
namespace {

// NV_PROCESSOR_UUID_CPU_DEFAULT
constexpr std::string_view kCpuUuid =
    "\xa6\x5e\x0f\x4e\xd7\xd4\x7b\xa2\x50\x47\x41\x2c\x14\x2a\x77\x73";
constexpr std::string_view kAttributeUuid = "perGpuAttributes[].gpuUuid";
constexpr uint32_t kReadOnly = 3;  // The last UvmGpuMappingType.

std::string_view UuidIn(Params& call, std::string_view name, uint32_t index) {
  const Field* field = call.layout()->Find(name);
  if (field == nullptr || index >= field->count) return {};
  return {static_cast<const char*>(call.data()) + field->offset + (size_t{index} * field->stride),
          kCpuUuid.size()};
}

// uvm_api_range_invalid.
bool IsRange(uint64_t base, uint64_t length) {
  return base % kPage == 0 && length % kPage == 0 && base + length > base;
}

void Stop(const std::weak_ptr<Channel>& registered) {
  if (const std::shared_ptr<Channel> channel = registered.lock()) {
    channel->bound = false;
    channel->scheduled = false;
  }
}

}  // namespace

UvmSpace::~UvmSpace() {
  for (const auto& [gpu, space] : gpus_) DropSpace(gpu);
}

std::optional<uint32_t> UvmSpace::GpuIn(Params& call, std::string_view field,
                                        uint32_t index) const {
  const std::vector<SimGpu>& gpus = machine_.profile().gpus;
  for (uint32_t gpu = 0; gpu < gpus.size(); ++gpu) {
    if (UuidBytes(gpus[gpu]) == UuidIn(call, field, index)) return gpu;
  }
  return std::nullopt;
}

std::optional<uint32_t> UvmSpace::RegisteredGpuIn(Params& call, std::string_view field,
                                                  uint32_t index) const {
  const std::optional<uint32_t> gpu = GpuIn(call, field, index);
  return gpu && gpus_.contains(*gpu) ? gpu : std::nullopt;
}

AddressSpace* UvmSpace::SpaceOf(std::optional<uint32_t> gpu) const {
  return gpu && gpus_.contains(*gpu) ? gpus_.at(*gpu).get() : nullptr;
}

bool UvmSpace::IsProcessor(Params& call, std::string_view field, bool needs_space) const {
  const std::optional<uint32_t> gpu = RegisteredGpuIn(call, field);
  return UuidIn(call, field, 0) == kCpuUuid || (gpu && (!needs_space || SpaceOf(gpu) != nullptr));
}

// uvm_api_range_type_check, without pageable memory.
bool UvmSpace::IsManaged(uint64_t base, uint64_t length) {
  if (!IsRange(base, length)) return false;
  for (uint64_t at = base; at < base + length;) {
    const auto* region = regions_.Find(at);
    if (region == nullptr || region->value.use != Use::kManaged) return false;
    at = region->end;
  }
  return true;
}

bool UvmSpace::IsExternal(uint64_t base, uint64_t length) {
  const auto* region = regions_.Find(base);
  return IsRange(base, length) && region != nullptr && region->value.use == Use::kExternal &&
         base + length <= region->end;
}

uint32_t UvmSpace::AddRegion(uint64_t base, uint64_t length, Use use) {
  if (!IsRange(base, length)) return NV_ERR_INVALID_ADDRESS;
  if (regions_.Overlaps(base, base + length)) return NV_ERR_UVM_ADDRESS_IN_USE;
  Region region = {use};
  if (use == Use::kManaged || use == Use::kPool) {
    if (!Within(base, length, kAddressLimit)) return NV_ERR_OUT_OF_RANGE;
    if (!file_) file_ = PageFile::Create(kAddressLimit);
    if (!file_) return NV_ERR_NO_MEMORY;
    file_->Discard(base, length);
    region.own = {std::make_shared<Memory>(file_, base, length), base};
    for (const auto& [gpu, space] : gpus_) {
      if (space) space->mappings.Put(base, base + length, region.own);
    }
  }
  regions_.Put(base, base + length, std::move(region));
  return NV_OK;
}

// Within one region.
void UvmSpace::RemoveRegion(uint64_t start, uint64_t end) {
  if (regions_.Find(start)->value.own.memory) file_->Discard(start, end - start);
  for (const auto& [gpu, space] : gpus_) {
    if (space) space->mappings.Erase(start, end);
  }
  regions_.Erase(start, end);
}

void UvmSpace::DropSpace(uint32_t gpu) {
  std::erase_if(channels_, [&](const auto& entry) {
    if (entry.second.gpu == gpu) Stop(entry.second.channel);
    return entry.second.gpu == gpu;
  });
  if (const std::shared_ptr<AddressSpace> space = std::move(gpus_.at(gpu))) {
    space->mappings = {};
    space->registered = false;
  }
}

void UvmSpace::DropPeerMappings(uint32_t gpu, uint32_t owner) {
  peers_.erase({gpu, owner});
  AddressSpace* space = SpaceOf(gpu);
  if (space == nullptr) return;
  const Ranges<GpuMapping> before = space->mappings;
  for (const auto& [end, range] : before.all()) {
    const Memory& memory = *range.value.memory;
    if (memory.video() && memory.gpu() == owner) space->mappings.Erase(range.start, end);
  }
}

uint32_t UvmSpace::RegisterGpu(Params& call) {
  const std::optional<uint32_t> gpu = GpuIn(call, "gpu_uuid");
  if (!gpu) return NV_ERR_GPU_UUID_NOT_FOUND;
  if (!gpus_.emplace(*gpu, nullptr).second) return NV_ERR_INVALID_DEVICE;
  call.Set("numaEnabled", 0);
  call.Set("numaNodeId", UINT32_MAX);
  return NV_OK;
}

uint32_t UvmSpace::UnregisterGpu(Params& call) {
  const std::optional<uint32_t> gpu = RegisteredGpuIn(call, "gpu_uuid");
  if (!gpu) return NV_ERR_INVALID_DEVICE;
  DropSpace(*gpu);
  for (const auto& [other, space] : gpus_) {
    DropPeerMappings(other, *gpu);
    peers_.erase({*gpu, other});
  }
  gpus_.erase(*gpu);
  return NV_OK;
}

// As in the driver, the field rmCtrlFd of this call and others is not looked at.
uint32_t UvmSpace::RegisterSpace(Params& call) {
  const std::optional<uint32_t> gpu = RegisteredGpuIn(call, "gpuUuid");
  if (!gpu || SpaceOf(gpu) != nullptr) return NV_ERR_INVALID_DEVICE;
  Object* object = nullptr;
  const uint32_t status = machine_.Borrow(call.Get("hClient"), call.Get("hVaSpace"), object);
  if (status != NV_OK) return status;
  if (object->class_id != FERMI_VASPACE_A) return NV_ERR_INVALID_OBJECT_HANDLE;
  if (object->gpu != gpu) return NV_ERR_INVALID_DEVICE;
  if (!object->space->external) return NV_ERR_INVALID_FLAGS;
  if (std::exchange(object->space->registered, true)) return NV_ERR_INVALID_STATE;
  gpus_[*gpu] = object->space;
  for (const auto& [end, region] : regions_.all()) {
    if (region.value.own.memory) object->space->mappings.Put(region.start, end, region.value.own);
  }
  return NV_OK;
}

uint32_t UvmSpace::UnregisterSpace(Params& call) {
  const std::optional<uint32_t> gpu = GpuIn(call, "gpuUuid");
  if (!gpu || SpaceOf(gpu) == nullptr) return NV_ERR_INVALID_DEVICE;
  DropSpace(*gpu);
  return NV_OK;
}

// The range that the caller offers is for context buffers, of which there are none.
uint32_t UvmSpace::RegisterChannel(Params& call) {
  const AddressSpace* space = SpaceOf(GpuIn(call, "gpuUuid"));
  if (space == nullptr) return NV_ERR_INVALID_DEVICE;
  const std::pair name(call.Get("hClient"), call.Get("hChannel"));
  Object* object = nullptr;
  if (const uint32_t status = machine_.Borrow(name.first, name.second, object); status != NV_OK) {
    return status;
  }
  if (!object->channel || object->space.get() != space || object->channel->bound) {
    return NV_ERR_INVALID_CHANNEL;
  }
  object->channel->bound = true;
  channels_[name] = {object->channel->gpu, object->channel};
  return NV_OK;
}

uint32_t UvmSpace::UnregisterChannel(Params& call) {
  const auto node = channels_.extract({call.Get("hClient"), call.Get("hChannel")});
  if (!node) return NV_ERR_INVALID_CHANNEL;
  Stop(node.mapped().channel);
  return NV_OK;
}

uint32_t UvmSpace::SetPeerAccess(Params& call, bool enable) {
  const std::optional<uint32_t> a = RegisteredGpuIn(call, "gpuUuidA");
  const std::optional<uint32_t> b = RegisteredGpuIn(call, "gpuUuidB");
  if (!a || !b || a == b || peers_.contains({*a, *b}) == enable) return NV_ERR_INVALID_DEVICE;
  if (enable) {
    peers_.insert({{*a, *b}, {*b, *a}});
  } else {
    DropPeerMappings(*a, *b);
    DropPeerMappings(*b, *a);
  }
  return NV_OK;
}

uint32_t UvmSpace::MapExternal(Params& call) {
  const uint64_t base = call.Get64("base"), length = call.Get64("length");
  const uint64_t offset = call.Get64("offset"), count = call.Get64("gpuAttributesCount");
  if (!IsRange(base, length)) return NV_ERR_INVALID_ADDRESS;
  if (count == 0 || count > call.Count(kAttributeUuid)) return NV_ERR_INVALID_ARGUMENT;
  if (!IsExternal(base, length)) return NV_ERR_INVALID_ADDRESS;
  std::vector<std::pair<AddressSpace*, GpuMapping>> mappings;
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t type = call.Get("perGpuAttributes[].gpuMappingType", i);
    const std::optional<uint32_t> gpu = GpuIn(call, kAttributeUuid, i);
    if (type > kReadOnly) return NV_ERR_INVALID_ARGUMENT;
    if (!gpu || SpaceOf(gpu) == nullptr) return NV_ERR_INVALID_DEVICE;
    if (!Within(base, length, kAddressLimit)) return NV_ERR_OUT_OF_RANGE;
    Object* object = nullptr;
    const uint32_t status = machine_.Borrow(call.Get("hClient"), call.Get("hMemory"), object);
    if (status != NV_OK) return status;
    const std::shared_ptr<Memory>& memory = object->memory;
    if (!memory || object->channel) return NV_ERR_INVALID_OBJECT_HANDLE;
    if (memory->video() && memory->gpu() != gpu && !peers_.contains({*gpu, memory->gpu()})) {
      return NV_ERR_INVALID_DEVICE;
    }
    if (offset % kPage != 0) return NV_ERR_INVALID_ADDRESS;
    if (!Within(offset, length, memory->size())) return NV_ERR_INVALID_OFFSET;
    mappings.push_back({SpaceOf(gpu), {memory, base - offset, type != kReadOnly}});
  }
  for (const auto& [space, mapping] : mappings) space->mappings.Put(base, base + length, mapping);
  return NV_OK;
}

uint32_t UvmSpace::UnmapExternal(Params& call) {
  const uint64_t base = call.Get64("base"), length = call.Get64("length");
  if (!IsExternal(base, length)) return NV_ERR_INVALID_ADDRESS;
  const std::optional<uint32_t> gpu = RegisteredGpuIn(call, "gpuUuid");
  if (!gpu) return NV_ERR_INVALID_DEVICE;
  if (AddressSpace* space = SpaceOf(gpu)) space->mappings.Erase(base, base + length);
  return NV_OK;
}

uint32_t UvmSpace::AllocPool(Params& call) {
  const uint64_t count = call.Get64("gpuAttributesCount");
  if (count > call.Count(kAttributeUuid)) return NV_ERR_INVALID_ARGUMENT;
  for (uint32_t i = 0; i < count; ++i) {
    if (!RegisteredGpuIn(call, kAttributeUuid, i)) return NV_ERR_INVALID_DEVICE;
  }
  return AddRegion(call.Get64("base"), call.Get64("length"), Use::kPool);
}

// From 590 on, UVM_FREE has no length.
uint32_t UvmSpace::Free(Params& call) {
  const auto* region = regions_.Find(call.Get64("base"));
  if (region == nullptr || region->start != call.Get64("base") ||
      (call.Has("length") && region->end - region->start != call.Get64("length")) ||
      region->value.use == Use::kManaged) {
    return NV_ERR_INVALID_ADDRESS;
  }
  if (region->value.mapped) return NV_ERR_INVALID_ARGUMENT;
  RemoveRegion(region->start, region->end);
  return NV_OK;
}

uint32_t UvmSpace::Migrate(Params& call) {
  constexpr uint32_t kAsync = 1, kNoGpuVaSpace = 4;
  const uint64_t base = call.Get64("base"), length = call.Get64("length");
  const uint64_t semaphore = call.Get64("semaphoreAddress");
  const uint32_t flags = call.Get("flags"), payload = call.Get("semaphorePayload");
  const bool async = (flags & kAsync) != 0, only_signals = length == 0 && async && semaphore != 0;
  if (!only_signals && !IsRange(base, length)) return NV_ERR_INVALID_ADDRESS;
  if ((flags & ~(kAsync | kNoGpuVaSpace)) != 0 || (!async && semaphore != 0) ||
      (async && semaphore == 0 && payload != 0)) {
    return NV_ERR_INVALID_ARGUMENT;
  }
  const auto* pool = semaphore == 0 ? nullptr : regions_.Find(semaphore);
  if (semaphore != 0 && (semaphore % 4 != 0 || pool == nullptr || pool->value.use != Use::kPool)) {
    return NV_ERR_INVALID_ADDRESS;
  }
  if (!IsProcessor(call, "destinationUuid", (flags & kNoGpuVaSpace) == 0)) {
    return NV_ERR_INVALID_DEVICE;
  }
  if (!only_signals && !IsManaged(base, length)) return NV_ERR_INVALID_ADDRESS;
  if (pool == nullptr) return NV_OK;
  uint8_t* bytes = pool->value.own.memory->bytes();
  if (bytes == nullptr) return NV_ERR_NO_MEMORY;
  __atomic_store_n(reinterpret_cast<uint32_t*>(bytes + (semaphore - pool->start)), payload,
                   __ATOMIC_RELEASE);
  return NV_OK;
}

uint32_t UvmSpace::Advise(Params& call) {
  if (!IsManaged(call.Get64("requestedBase"), call.Get64("length"))) return NV_ERR_INVALID_ADDRESS;
  for (const std::string_view field : {"preferredLocation", "accessedByUuid"}) {
    if (call.Has(field) && !IsProcessor(call, field, false)) return NV_ERR_INVALID_DEVICE;
  }
  return NV_OK;
}

uint32_t UvmSpace::ServeRangeGroups(std::string_view name, Params& call) {
  const uint64_t id = call.Get64("rangeGroupId");
  if (name == "UVM_CREATE_RANGE_GROUP") {
    range_groups_.insert(next_range_group_);
    call.Set("rangeGroupId", next_range_group_++);
    return NV_OK;
  }
  if (name == "UVM_SET_RANGE_GROUP") {
    return id == 0 || range_groups_.contains(id) ? Advise(call) : NV_ERR_OBJECT_NOT_FOUND;
  }
  if (name == "UVM_MIGRATE_RANGE_GROUP" && !IsProcessor(call, "destinationUuid", true)) {
    return NV_ERR_INVALID_DEVICE;
  }
  if (!range_groups_.contains(id)) return NV_ERR_OBJECT_NOT_FOUND;
  if (name == "UVM_DESTROY_RANGE_GROUP") range_groups_.erase(id);
  return NV_OK;
}

uint32_t UvmSpace::Serve(std::string_view name, Params& call) {
  if (name == "UVM_REGISTER_GPU") return RegisterGpu(call);
  if (name == "UVM_UNREGISTER_GPU") return UnregisterGpu(call);
  if (name == "UVM_REGISTER_GPU_VASPACE") return RegisterSpace(call);
  if (name == "UVM_UNREGISTER_GPU_VASPACE") return UnregisterSpace(call);
  if (name == "UVM_REGISTER_CHANNEL") return RegisterChannel(call);
  if (name == "UVM_UNREGISTER_CHANNEL") return UnregisterChannel(call);
  if (name == "UVM_ENABLE_PEER_ACCESS") return SetPeerAccess(call, true);
  if (name == "UVM_DISABLE_PEER_ACCESS") return SetPeerAccess(call, false);
  if (name == "UVM_MAP_EXTERNAL_ALLOCATION") return MapExternal(call);
  if (name == "UVM_UNMAP_EXTERNAL") return UnmapExternal(call);
  if (name == "UVM_ALLOC_SEMAPHORE_POOL") return AllocPool(call);
  if (name == "UVM_FREE") return Free(call);
  if (name == "UVM_MIGRATE") return Migrate(call);
  if (name.ends_with("_RANGE_GROUP")) return ServeRangeGroups(name, call);
  if (name.ends_with("_PREFERRED_LOCATION") || name.ends_with("_ACCESSED_BY") ||
      name.ends_with("_READ_DUPLICATION")) {
    return Advise(call);
  }
  if (name.starts_with("UVM_PAGEABLE_MEM_ACCESS")) {
    call.Set("pageableMemAccess", 0);
    return NV_OK;
  }
  const uint64_t base = call.Get64("base"), length = call.Get64("length");
  if (name == "UVM_CREATE_EXTERNAL_RANGE") return AddRegion(base, length, Use::kExternal);
  if (name == "UVM_MAP_DYNAMIC_PARALLELISM_REGION") {
    if (SpaceOf(GpuIn(call, "gpuUuid")) == nullptr) return NV_ERR_INVALID_DEVICE;
    return AddRegion(base, length, Use::kDynamicParallelism);
  }
  if (name == "UVM_VALIDATE_VA_RANGE") {
    const auto* region = regions_.Find(base);
    const bool exact = region != nullptr && region->start == base && region->end == base + length;
    return exact ? NV_OK : NV_ERR_INVALID_ADDRESS;
  }
  return NV_ERR_NOT_SUPPORTED;
}

int UvmSpace::Map(uint64_t address, uint64_t length, Pages& pages) {
  if (address % kPage != 0 || length == 0) return -EINVAL;
  if (!Within(address, length, kAddressLimit)) return -ENOMEM;
  length = RoundUp(length, kPage);
  auto* pool = regions_.Find(address);
  if (pool != nullptr && pool->value.use == Use::kPool && pool->start == address &&
      pool->end == address + length) {
    const int error = file_->Lend(address, pages);
    pool->value.mapped = pool->value.mapped || error == 0;
    pages.in_use = nullptr;
    return error;
  }
  if (const uint32_t status = AddRegion(address, length, Use::kManaged); status != NV_OK) {
    return status == NV_ERR_UVM_ADDRESS_IN_USE ? -EADDRINUSE : -ENOMEM;
  }
  const int error = file_->Lend(address, pages);
  if (error != 0) RemoveRegion(address, address + length);
  pages.in_use = nullptr;
  return error;
}

void UvmSpace::Unmapped(uint64_t address, uint64_t length) {
  if (address % kPage != 0 || !Within(address, length, kAddressLimit)) return;
  const uint64_t end = address + RoundUp(length, kPage);
  for (uint64_t at = address; at < end && regions_.Overlaps(at, end);) {
    const uint64_t start = std::max(at, regions_.all().upper_bound(at)->second.start);
    auto* region = regions_.Find(start);
    at = std::min(end, region->end);
    region->value.mapped = false;
    if (region->value.use == Use::kManaged) RemoveRegion(start, at);
  }
}

std::vector<const Memory*> UvmSpace::Held() const {
  std::vector<const Memory*> held;
  for (const auto& [gpu, space] : gpus_) {
    if (!space) continue;
    for (const auto& [end, range] : space->mappings.all()) held.push_back(range.value.memory.get());
  }
  return held;
}

uint64_t UvmSpace::OwnBytes() const {
  uint64_t bytes = 0;
  for (const auto& [end, region] : regions_.all()) {
    if (region.value.own.memory) bytes += end - region.start;
  }
  return bytes;
}

}  // namespace gpukit::rm::simulated
