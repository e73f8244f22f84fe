#include "broker/engine/stand_in.h"

#include <cstdint>
#include <memory>
#include <optional>

#include "broker/engine/own_call.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

// NVOS32_ATTR: on the PCI side, in any pages, cached by the CPU.
constexpr uint32_t kSystemMemory = (rm::NVOS32_ATTR_LOCATION_PCI << 25) | (1U << 27) | (1U << 29);
constexpr uint32_t kNotCachedByGpu = 2U << 2;  // NVOS32_ATTR2_GPU_CACHEABLE_NO.
constexpr uint32_t kReadWriteAtomic = 1;       // UvmGpuMappingTypeReadWriteAtomic.

}  // namespace

std::unique_ptr<StandInClient> StandInClient::Create(const Host& host, const rm::GpuInfo& gpu) {
  auto made = std::make_unique<StandInClient>(host);
  made->control_ = host.driver().Open({rm::Node::Kind::kControl});
  made->gpu_file_ = host.driver().Open({rm::Node::Kind::kGpu, gpu.minor});
  if (made->control_ < 0 || made->gpu_file_ < 0) return nullptr;
  made->client_ = made->Allocate(0, rm::NV01_ROOT_CLIENT, 0);
  const std::optional<uint32_t> instance =
      host.DeviceInstance({made->control_, made->client_, made->client_}, gpu.gpu_id);
  if (!instance) return nullptr;

  const OwnCall device(host.abi(), rm::CallKind::kClass, rm::NV01_DEVICE_0);
  device.view.Set("deviceId", *instance);
  device.view.Set("hClientShare", made->client_);
  made->device_ = made->Allocate(made->client_, rm::NV01_DEVICE_0, device.address());
  if (made->device_ == 0) return nullptr;
  return made;
}

StandInClient::~StandInClient() {
  if (control_ >= 0) host_.driver().Close(control_);
  if (gpu_file_ >= 0) host_.driver().Close(gpu_file_);
}

uint32_t StandInClient::Allocate(uint32_t parent, uint32_t object_class, uint64_t params) {
  OwnCall call(host_.abi(), rm::CallKind::kEscape, rm::NV_ESC_RM_ALLOC);
  call.view.Set("hRoot", client_);
  call.view.Set("hObjectParent", parent);
  call.view.Set("hClass", object_class);
  call.view.Set("pAllocParms", params);
  return call.Send(host_.driver(), control_) == rm::NV_OK ? call.view.Get32("hObjectNew") : 0;
}

std::unique_ptr<StandIn> StandIn::Create(StandInClient& client, uint64_t length) {
  const Host& host = client.host_;
  auto made = std::make_unique<StandIn>(client, length);
  const OwnCall memory(host.abi(), rm::CallKind::kClass, rm::NV01_MEMORY_SYSTEM);
  memory.view.Set("owner", client.client_);
  memory.view.Set("attr", kSystemMemory);
  memory.view.Set("attr2", kNotCachedByGpu);
  memory.view.Set("size", length);
  made->memory_ = client.Allocate(client.device_, rm::NV01_MEMORY_SYSTEM, memory.address());
  made->armed_ = host.driver().Open({rm::Node::Kind::kControl});
  if (made->memory_ == 0 || made->armed_ < 0) return nullptr;

  OwnCall map(host.abi(), rm::CallKind::kEscape, rm::NV_ESC_RM_MAP_MEMORY);
  map.view.Set("params.hClient", client.client_);
  map.view.Set("params.hDevice", client.device_);
  map.view.Set("params.hMemory", made->memory_);
  map.view.Set("params.length", length);
  map.view.Set("fd", static_cast<uint64_t>(made->armed_));
  if (map.Send(host.driver(), client.control_) != rm::NV_OK) return nullptr;
  return made;
}

StandIn::~StandIn() {
  if (armed_ >= 0) client_.host_.driver().Close(armed_);
  if (memory_ != 0) client_.host_.Free({client_.control_, client_.client_, memory_});
}

bool StandIn::MapOn(int uvm_file, uint64_t base, const Uuid& gpu) const {
  OwnCall call(client_.host_.abi(), rm::CallKind::kUvm, rm::UVM_MAP_EXTERNAL_ALLOCATION);
  call.view.Set("base", base);
  call.view.Set("length", length_);
  call.view.SetUuid("perGpuAttributes[].gpuUuid", gpu);
  call.view.Set("perGpuAttributes[].gpuMappingType", kReadWriteAtomic);
  call.view.Set("gpuAttributesCount", 1);
  call.view.Set("rmCtrlFd", static_cast<uint64_t>(client_.control_));
  call.view.Set("hClient", client_.client_);
  call.view.Set("hMemory", memory_);
  return call.Send(client_.host_.driver(), uvm_file) == rm::NV_OK;
}

int StandIn::Map(rm::Pages& pages) const {
  return client_.host_.driver().Map(armed_, 0, length_, pages);
}

}  // namespace gpukit::broker
