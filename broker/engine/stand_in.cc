#include "broker/engine/stand_in.h"

#include <cstdint>
#include <memory>

#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

// NVOS32_ATTR: on the PCI side, in any pages, cached by the CPU.
constexpr uint32_t kSystemMemory = (rm::NVOS32_ATTR_LOCATION_PCI << 25) | (1U << 27) | (1U << 29);
constexpr uint32_t kNotCachedByGpu = 2U << 2;  // NVOS32_ATTR2_GPU_CACHEABLE_NO.
constexpr uint32_t kReadWriteAtomic = 1;       // UvmGpuMappingTypeReadWriteAtomic.

}  // namespace

std::unique_ptr<StandIn> StandIn::Create(const Host& host, rm::RmClient& client, uint64_t length) {
  auto made = std::make_unique<StandIn>(host, client, length);
  const rm::OwnParams memory(host.abi(), rm::CallKind::kClass, rm::NV01_MEMORY_SYSTEM);
  memory.Set("owner", client.handle());
  memory.Set("attr", kSystemMemory);
  memory.Set("attr2", kNotCachedByGpu);
  memory.Set("size", length);
  client.Alloc(client.device(), rm::NV01_MEMORY_SYSTEM, memory.data(), made->memory_);
  made->armed_ = host.driver().Open({rm::Node::Kind::kControl});
  if (made->memory_ == 0 || made->armed_ < 0) return nullptr;

  rm::OwnParams map(host.abi(), rm::CallKind::kEscape, rm::NV_ESC_RM_MAP_MEMORY);
  map.Set("params.hClient", client.handle());
  map.Set("params.hDevice", client.device());
  map.Set("params.hMemory", made->memory_);
  map.Set("params.length", length);
  map.Set("fd", static_cast<uint64_t>(made->armed_));
  if (client.Escape(map) != rm::NV_OK) return nullptr;
  return made;
}

StandIn::~StandIn() {
  if (armed_ >= 0) host_.driver().Close(armed_);
  if (memory_ != 0) host_.Free({client_.file(), client_.handle(), memory_});
}

bool StandIn::MapOn(int uvm_file, uint64_t base, const Uuid& gpu) const {
  rm::OwnParams call(host_.abi(), rm::CallKind::kUvm, rm::UVM_MAP_EXTERNAL_ALLOCATION);
  call.Set("base", base);
  call.Set("length", length_);
  call.SetUuid("perGpuAttributes[].gpuUuid", gpu);
  call.Set("perGpuAttributes[].gpuMappingType", kReadWriteAtomic);
  call.Set("gpuAttributesCount", 1);
  call.Set("rmCtrlFd", static_cast<uint64_t>(client_.file()));
  call.Set("hClient", client_.handle());
  call.Set("hMemory", memory_);
  return rm::Send(host_.driver(), uvm_file, call) == rm::NV_OK;
}

int StandIn::Map(rm::Pages& pages) const { return host_.driver().Map(armed_, 0, length_, pages); }

}  // namespace gpukit::broker
