#include "broker/engine/host.h"

#include <cstdint>
#include <optional>

#include "broker/engine/own_call.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

bool Control(const Host& host, HostObject target, OwnCall& params) {
  OwnCall escape(host.abi(), rm::CallKind::kEscape, rm::NV_ESC_RM_CONTROL);
  escape.view.Set("hClient", target.client);
  escape.view.Set("hObject", target.object);
  escape.view.Set("cmd", params.number);
  escape.view.Set("params", params.address());
  escape.view.Set("paramsSize", params.size());
  return !params.broken && escape.Send(host.driver(), target.file) == rm::NV_OK;
}

}  // namespace

bool Host::Free(HostObject target) const {
  OwnCall escape(abi_, rm::CallKind::kEscape, rm::NV_ESC_RM_FREE);
  escape.view.Set("hRoot", target.client);
  escape.view.Set("hObjectOld", target.object);
  const uint32_t status = escape.Send(driver_, target.file);
  return status == rm::NV_OK || status == rm::NV_ERR_OBJECT_NOT_FOUND;
}

std::optional<uint32_t> Host::DeviceInstance(HostObject client, uint32_t gpu_id) const {
  OwnCall params(abi_, rm::CallKind::kControl, rm::NV0000_CTRL_CMD_GPU_GET_ID_INFO_V2);
  params.view.Set("gpuId", gpu_id);
  params.view.Set("deviceInstance", 0);
  if (!Control(*this, client, params)) return std::nullopt;
  return params.view.Get32("deviceInstance");
}

std::optional<uint64_t> Host::HeapBytes(HostObject subdevice) const {
  OwnCall params(abi_, rm::CallKind::kControl, rm::NV2080_CTRL_CMD_FB_GET_INFO_V2);
  params.view.Set("fbInfoListSize", 1);
  params.view.Set("fbInfoList[].index", rm::NV2080_CTRL_FB_INFO_INDEX_HEAP_SIZE);
  params.view.Set("fbInfoList[].data", 0);
  if (!Control(*this, subdevice, params)) return std::nullopt;
  return params.view.Get("fbInfoList[].data") << 10;
}

bool Host::FreeRange(int uvm_file, uint64_t base, uint64_t length) const {
  OwnCall call(abi_, rm::CallKind::kUvm, rm::UVM_FREE);
  call.view.Set("base", base);
  if (call.view.Has("length")) call.view.Set("length", length);
  return call.Send(driver_, uvm_file) == rm::NV_OK;
}

void Host::UnregisterGpu(int uvm_file, const Uuid& gpu) const {
  OwnCall call(abi_, rm::CallKind::kUvm, rm::UVM_UNREGISTER_GPU);
  call.view.SetUuid("gpu_uuid", gpu);
  call.Send(driver_, uvm_file);
}

}  // namespace gpukit::broker
