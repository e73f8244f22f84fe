#include "broker/engine/host.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "hal/rm/constants/constants.h"

namespace gpukit::broker {

bool Host::Free(rm::Target target) const {
  rm::OwnParams escape(abi_, rm::CallKind::kEscape, rm::NV_ESC_RM_FREE);
  escape.Set("hRoot", target.client);
  escape.Set("hObjectOld", target.object);
  const uint32_t status = rm::Send(driver_, target.file, escape);
  return status == rm::NV_OK || status == rm::NV_ERR_OBJECT_NOT_FOUND;
}

std::optional<uint32_t> Host::DeviceInstance(rm::Target client, uint32_t gpu_id) const {
  rm::OwnParams params(abi_, rm::CallKind::kControl, rm::NV0000_CTRL_CMD_GPU_GET_ID_INFO_V2);
  params.Set("gpuId", gpu_id);
  if (rm::Control(driver_, abi_, client, params) != rm::NV_OK) return std::nullopt;
  return params.Get("deviceInstance");
}

std::optional<uint64_t> Host::HeapBytes(rm::Target subdevice) const {
  return rm::HeapBytes(driver_, abi_, subdevice);
}

std::optional<uint64_t> Host::ContextBytes(rm::Target subdevice, uint32_t control,
                                           uint32_t channel) const {
  rm::OwnParams params(abi_, rm::CallKind::kControl, control);
  params.Set("hChannel", channel);
  if (rm::Control(driver_, abi_, subdevice, params) != rm::NV_OK) return std::nullopt;
  return params.Get64("totalBufferSize");
}

std::optional<rm::Target> Host::AllocSubdevice(rm::Target device) const {
  const rm::OwnParams params(abi_, rm::CallKind::kClass, rm::NV20_SUBDEVICE_0);
  uint32_t handle = 0;
  if (rm::Alloc(driver_, abi_, device, rm::NV20_SUBDEVICE_0, params.data(), handle) != rm::NV_OK) {
    return std::nullopt;
  }
  return rm::Target{device.file, device.client, handle};
}

std::optional<std::chrono::microseconds> Host::TimeSlice(rm::Target group) const {
  const rm::OwnParams params(abi_, rm::CallKind::kControl, rm::NVA06C_CTRL_CMD_GET_TIMESLICE);
  const bool known = rm::Control(driver_, abi_, group, params) == rm::NV_OK;
  const std::chrono::microseconds slice(params.Get64("timesliceUs"));
  return known && slice.count() > 0 ? std::optional(slice) : std::nullopt;
}

uint32_t Host::SetTimeSlice(rm::Target group, std::chrono::microseconds slice) const {
  const rm::OwnParams params(abi_, rm::CallKind::kControl, rm::NVA06C_CTRL_CMD_SET_TIMESLICE);
  params.Set("timesliceUs", slice.count());
  return rm::Control(driver_, abi_, group, params);
}

uint32_t Host::DisableChannels(rm::Target subdevice, std::span<const uint32_t> channels,
                               bool disable) const {
  uint32_t status = rm::NV_OK;
  while (!channels.empty() && status == rm::NV_OK) {
    const rm::OwnParams params(abi_, rm::CallKind::kControl,
                               rm::NV2080_CTRL_CMD_FIFO_DISABLE_CHANNELS);
    const size_t count = std::min<size_t>(channels.size(), params.Count("hChannelList"));
    params.Set("bDisable", disable ? 1 : 0);
    params.Set("numChannels", count);
    for (uint32_t i = 0; i < count; ++i) {
      params.Set("hClientList", subdevice.client, i);
      params.Set("hChannelList", channels[i], i);
    }
    status = rm::Control(driver_, abi_, subdevice, params);
    channels = channels.subspan(count);
  }
  return status;
}

uint32_t Host::CreateExternalRange(int uvm_file, uint64_t base, uint64_t length) const {
  rm::OwnParams call(abi_, rm::CallKind::kUvm, rm::UVM_CREATE_EXTERNAL_RANGE);
  call.Set("base", base);
  call.Set("length", length);
  return rm::Send(driver_, uvm_file, call);
}

bool Host::FreeRange(int uvm_file, uint64_t base, uint64_t length) const {
  rm::OwnParams call(abi_, rm::CallKind::kUvm, rm::UVM_FREE);
  call.Set("base", base);
  if (call.Has("length")) call.Set("length", length);
  return rm::Send(driver_, uvm_file, call) == rm::NV_OK;
}

void Host::UnregisterGpu(int uvm_file, const Uuid& gpu) const {
  rm::OwnParams call(abi_, rm::CallKind::kUvm, rm::UVM_UNREGISTER_GPU);
  call.SetUuid("gpu_uuid", gpu);
  rm::Send(driver_, uvm_file, call);
}

}  // namespace gpukit::broker
