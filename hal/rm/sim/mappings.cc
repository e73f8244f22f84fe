#include "hal/rm/sim/mappings.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <utility>

#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {
namespace {

constexpr uint32_t kReadOnly = 1;  // Of NVOS33_FLAGS_ACCESS and NVOS46_FLAGS_ACCESS.
constexpr uint32_t kWriteOnly = 2;
constexpr uint64_t kLowestAddress = 1 << 20;  // RM chooses no address below this.

// Finds the object in the field `memory` of a call that also names a device or subdevice.
uint32_t FindMappable(Client& client, Params& call, const std::string& prefix, Object*& object) {
  const Object* device = client.Find(call.Get(prefix + "hDevice"));
  object = client.Find(call.Get(prefix + "hMemory"));
  if (device == nullptr || object == nullptr) return NV_ERR_OBJECT_NOT_FOUND;
  if (device->class_id != NV01_DEVICE_0 && device->class_id != NV20_SUBDEVICE_0) {
    return NV_ERR_INVALID_OBJECT_PARENT;
  }
  return object->memory ? NV_OK : NV_ERR_NOT_SUPPORTED;
}

// Faults the pages in, as pinning does. Before Linux 5.14 it can only tell that they are mapped.
bool IsPinnable(void* address, uint64_t size, bool writable) {
  constexpr int kPopulateRead = 22, kPopulateWrite = 23;
  const int advice = writable ? kPopulateWrite : kPopulateRead;
  return madvise(address, size, MADV_NORMAL) == 0 &&
         (madvise(address, 0, advice) != 0 || madvise(address, size, advice) == 0);
}

}  // namespace

// memMap and nv_add_mapping_context_to_file.
uint32_t Arm(Machine& machine, Object& object, uint64_t offset, uint64_t length, int file,
             uint64_t& address) {
  const Memory& memory = *object.memory;
  if (memory.kind() == Memory::Kind::kPinned) return NV_ERR_NOT_SUPPORTED;
  if (offset >= memory.size()) return NV_ERR_INVALID_BASE;
  if (length == 0 || !Within(offset, length, memory.size())) return NV_ERR_INVALID_LIMIT;
  File* target = machine.FindFile(file);
  if (target == nullptr ||
      (memory.kind() == Memory::Kind::kSystem ? target->node.kind != Node::Kind::kControl
                                              : target->gpu != memory.gpu())) {
    return NV_ERR_INVALID_ARGUMENT;
  }
  if (target->armed) return NV_ERR_STATE_IN_USE;
  const uint64_t inside = offset % kPage;
  target->armed = {object.memory, offset - inside, RoundUp(inside + length, kPage)};
  address = machine.NewMappingAddress() + inside;
  object.cpu_mappings.insert(address);
  return NV_OK;
}

int MapArmed(File& file, uint64_t offset, uint64_t length, Pages& pages) {
  const std::shared_ptr<Memory> memory = file.armed ? file.armed->memory.lock() : nullptr;
  if (!memory || offset != 0 || length == 0) return -EINVAL;
  if (length > kAddressLimit) return -ENOMEM;
  length = RoundUp(length, kPage);
  if (file.gpu && length != file.armed->length) return -ENXIO;
  if (!Within(file.armed->offset, length, memory->size())) return -ERANGE;
  return memory->Lend(file.armed->offset, length, pages);
}

uint32_t MapMemory(Machine& machine, Client& client, Params& call) {
  const uint32_t flags = call.Get("params.flags");
  Object* object = nullptr;
  uint32_t status = FindMappable(client, call, "params.", object);
  if (status != NV_OK) return status;
  if (Bits(flags, 1, 0) > kWriteOnly) return NV_ERR_INVALID_FLAGS;
  if (Bit(flags, 8)) return NV_ERR_INSUFFICIENT_PERMISSIONS;  // NVOS33_FLAGS_SKIP_SIZE_CHECK
  uint64_t address = 0;
  status = Arm(machine, *object, call.Get64("params.offset"), call.Get64("params.length"),
               static_cast<int>(call.Get("fd")), address);
  call.Set("params.pLinearAddress", address);
  // NVOS33_FLAGS_CACHING_TYPE is the driver's choice, and comes back.
  constexpr uint32_t kUncached = 1, kWriteCombined = 2, kDefault = 6;
  uint32_t caching = object->memory->video() ? kWriteCombined : kUncached;
  if (object->memory->kind() == Memory::Kind::kSystem) caching = kDefault;
  call.Set("params.flags", (flags & ~(7U << 23)) | (caching << 23));
  return status;
}

uint32_t UnmapMemory(Client& client, Params& call) {
  Object* object = nullptr;
  if (const uint32_t status = FindMappable(client, call, "", object); status != NV_OK)
    return status;
  const auto found = object->cpu_mappings.find(call.Get64("pLinearAddress"));
  if (found == object->cpu_mappings.end()) return NV_ERR_OBJECT_NOT_FOUND;
  object->cpu_mappings.erase(found);
  return NV_OK;
}

uint32_t UpdateDeviceMappingInfo(Client& client, Params& call) {
  Object* object = nullptr;
  if (const uint32_t status = FindMappable(client, call, "", object); status != NV_OK)
    return status;
  const auto found = object->cpu_mappings.find(call.Get64("pOldCpuAddress"));
  if (found == object->cpu_mappings.end()) return NV_ERR_OBJECT_NOT_FOUND;
  object->cpu_mappings.erase(found);
  object->cpu_mappings.insert(call.Get64("pNewCpuAddress"));
  return NV_OK;
}

// virtmemMapTo. A window that has taken its addresses is mapped at an offset into it. One that has
// not lets the driver choose. Either takes a fixed address instead.
uint32_t MapMemoryDma(Client& client, Params& call) {
  Object* object = nullptr;
  if (const uint32_t status = FindMappable(client, call, "", object); status != NV_OK)
    return status;
  const Object* window = client.Find(call.Get("hDma"));
  if (window == nullptr) return NV_ERR_OBJECT_NOT_FOUND;
  if (!window->claim) return NV_ERR_INVALID_OBJECT_HANDLE;
  const uint32_t flags = call.Get("flags");
  const uint64_t offset = call.Get64("offset"), asked = call.Get64("length");
  if (asked == 0 || !Within(offset, asked, object->memory->size())) return NV_ERR_INVALID_LIMIT;
  if (Bits(flags, 1, 0) > kWriteOnly) return NV_ERR_INVALID_FLAGS;
  if (window->space->external) return NV_ERR_NOT_SUPPORTED;

  AddressSpace& space = *window->space;
  const Claim& claim = *window->claim;
  const uint64_t inside = offset % kPage, length = RoundUp(inside + asked, kPage);
  std::optional<uint64_t> start = call.Get64("dmaOffset") / kPage * kPage;
  if (!Bit(flags, 15)) {  // NVOS46_FLAGS_DMA_OFFSET_FIXED
    start = claim.takes() ? claim.start() + *start
                          : space.taken.FindGap(std::max(claim.start(), kLowestAddress),
                                                claim.end(), length, kPage);
  }
  if (!start) return NV_ERR_NO_MEMORY;
  if (*start < claim.start() || !Within(*start, length, claim.end()))
    return NV_ERR_INVALID_ARGUMENT;
  const uint64_t end = *start + length;
  if (space.mappings.Overlaps(*start, end) ||
      (!claim.takes() && space.taken.Overlaps(*start, end))) {
    return NV_ERR_NO_MEMORY;
  }
  GpuMapping mapping = {object->memory, *start - (offset - inside), Bits(flags, 1, 0) != kReadOnly};
  object->dma_mappings.emplace(
      call.Get("hDma"),
      std::make_shared<Claim>(window->space, *start, end, !claim.takes(), std::move(mapping)));
  call.Set("dmaOffset", *start + inside);
  return NV_OK;
}

// From 550 on, a call may give a size and no memory. Only whole mappings are unmapped.
uint32_t UnmapMemoryDma(Client& client, Params& call) {
  const uint32_t window = call.Get("hDma"), memory = call.Get("hMemory");
  const uint64_t start = call.Get64("dmaOffset") / kPage * kPage;
  const uint64_t size = call.Has("size") ? call.Get64("size") : 0;
  if (client.Find(call.Get("hDevice")) == nullptr) return NV_ERR_OBJECT_NOT_FOUND;
  for (auto& [handle, object] : client.objects) {
    if (handle != memory && !call.Has("size")) continue;
    for (auto [it, last] = object.dma_mappings.equal_range(window); it != last; ++it) {
      if (it->second->start() != start) continue;
      if (size != 0 && RoundUp(size, kPage) != it->second->end() - start) {
        return NV_ERR_NOT_SUPPORTED;
      }
      object.dma_mappings.erase(it);
      return NV_OK;
    }
  }
  return NV_ERR_OBJECT_NOT_FOUND;
}

// vaspaceapiConstruct.
uint32_t ConstructSpace(Client& client, Params& params, Object& object) {
  const uint64_t base = params.Get64("vaBase"), size = params.Get64("vaSize");
  if (!Within(base, size, kAddressLimit)) return NV_ERR_INVALID_ARGUMENT;
  if (params.Get("index") == NV_VASPACE_ALLOCATION_INDEX_GPU_DEVICE) {
    object.space = client.FindSpace(object.parent, 0);
  } else {
    object.space = std::make_shared<AddressSpace>();
    object.space->external =
        (params.Get("flags") & NV_VASPACE_ALLOCATION_FLAGS_IS_EXTERNALLY_OWNED) != 0;
  }
  if (base == 0) params.Set("vaBase", kLowestAddress);
  if (size == 0) params.Set("vaSize", kAddressLimit - params.Get64("vaBase"));
  return NV_OK;
}

// vmrangeConstruct.
uint32_t ConstructWindow(Client& client, Params& params, Object& object) {
  const uint32_t space = params.Get("hVASpace");
  const uint64_t offset = params.Get64("offset"), limit = params.Get64("limit");
  const uint64_t most = space == UINT32_MAX ? uint64_t{1} << 40 : kAddressLimit;
  const uint64_t end = limit == 0 ? most : limit + 1;
  object.space = client.FindSpace(object.parent, space == UINT32_MAX ? 0 : space);
  if (!object.space) return NV_ERR_INVALID_OBJECT_HANDLE;
  if (limit >= most) return NV_ERR_INVALID_LIMIT;
  if (offset >= end) return NV_ERR_INVALID_OFFSET;
  object.claim = std::make_shared<Claim>(object.space, offset, end, false);
  params.Set("limit", end - 1);
  return NV_OK;
}

uint32_t ReserveAddresses(Client& client, Params& params, uint64_t page, Object& object) {
  object.space = client.FindSpace(object.parent, params.Get("hVASpace"));
  if (!object.space) return NV_ERR_INVALID_OBJECT_HANDLE;
  const uint32_t flags = params.Get("flags");
  const uint64_t size = params.Get64("size");
  uint64_t low = std::max(params.Get64("rangeLo"), kLowestAddress);
  uint64_t high = params.Get64("rangeHi") == 0 ? kAddressLimit : params.Get64("rangeHi");
  uint64_t alignment = page;
  if ((flags & NVOS32_ALLOC_FLAGS_FIXED_ADDRESS_ALLOCATE) != 0) {
    low = params.Get64("offset");
    high = low + size - 1;
    alignment = kPage;
  } else if ((flags & NVOS32_ALLOC_FLAGS_ALIGNMENT_FORCE) != 0) {
    alignment = std::max(page, params.Get64("alignment"));
  }
  if (low >= kAddressLimit || alignment > kAddressLimit || alignment % kPage != 0) {
    return NV_ERR_INVALID_ARGUMENT;
  }
  const std::optional<uint64_t> start =
      object.space->taken.FindGap(low, std::min(high, kAddressLimit - 1) + 1, size, alignment);
  if (!start) return NV_ERR_NO_MEMORY;
  object.claim = std::make_shared<Claim>(object.space, *start, *start + size, true);
  params.Set("offset", *start);
  return NV_OK;
}

uint32_t Pin(Machine& machine, Client& client, uint32_t parent, uint32_t& handle, void* address,
             uint64_t limit, bool writable) {
  if (reinterpret_cast<uintptr_t>(address) % kPage != 0) return NV_ERR_NOT_SUPPORTED;
  if (limit == UINT64_MAX) return NV_ERR_INVALID_LIMIT;
  if (limit >= machine.profile().system_memory_bytes) return NV_ERR_NO_MEMORY;
  const uint64_t size = RoundUp(limit + 1, kPage);
  if (!IsPinnable(address, size, writable)) return NV_ERR_INVALID_ADDRESS;
  std::vector<std::span<uint8_t>> runs = {{static_cast<uint8_t*>(address), size}};
  if (const auto noted = machine.lasting_views.extract(address)) runs = std::move(noted.mapped());
  return Machine::AddPinned(client, parent, handle, std::make_shared<Memory>(runs, size, writable));
}

}  // namespace gpukit::rm::simulated
