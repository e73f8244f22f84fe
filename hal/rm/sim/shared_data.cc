#include "hal/rm/sim/shared_data.h"

#include <initializer_list>
#include <memory>
#include <string_view>

#include "hal/rm/sim/mmu.h"
#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {
namespace {

// The sections that are left alone have no time stamp, which cl00de.h defines as not available.
void Post(const Params& page, std::string_view section, std::initializer_list<uint64_t> values) {
  if (!page.Has(section)) return;
  auto* const stamp = reinterpret_cast<uint64_t*>(page.Element(section).data());
  __atomic_store_n(stamp, UINT64_MAX, __ATOMIC_RELEASE);
  uint64_t* word = stamp;
  for (const uint64_t value : values) __atomic_store_n(++word, value, __ATOMIC_RELEASE);
  __atomic_store_n(stamp, GpuTime(), __ATOMIC_RELEASE);
}

}  // namespace

uint32_t ConstructSharedData(const Machine& machine, Object& object) {
  object.memory =
      std::make_shared<Memory>(Memory::Kind::kSystem, object.gpu.value_or(0), 4 * kPage);
  return PollSharedData(machine, object);
}

uint32_t PollSharedData(const Machine& machine, const Object& object) {
  if (object.class_id != RM_USER_SHARED_DATA) return NV_ERR_NOT_SUPPORTED;
  uint8_t* const bytes = object.memory->bytes();
  if (bytes == nullptr) return NV_ERR_NO_MEMORY;
  const Params page(machine.abi().Find(CallKind::kClass, RM_USER_SHARED_DATA)->page, bytes);
  const uint32_t gpu = object.memory->gpu();
  // An NvTemp has 8 bits after the point.
  Post(page, "temperatures",
       {static_cast<uint32_t>(machine.profile().gpus[gpu].temperature_celsius) << 8});
  Post(page, "pmaMemoryInfo", {machine.HeapBytes(gpu), machine.FreeBytes(gpu)});
  return NV_OK;
}

}  // namespace gpukit::rm::simulated
