#include "hal/rm/telemetry/client.h"

#include "hal/rm/constants/constants.h"

namespace gpukit::rm {

RmClient::~RmClient() {
  // The client goes with its file, and before the GPU's, which keeps the GPU initialised.
  if (file_ >= 0) driver_.Close(file_);
  if (gpu_file_ >= 0) driver_.Close(gpu_file_);
}

uint32_t RmClient::Check(int result) {
  if (result >= 0) return NV_OK;
  error_ = -result;
  return NV_ERR_OPERATING_SYSTEM;
}

OwnParams RmClient::ParamsOf(CallKind kind, uint32_t number) const {
  return OwnParams(abi_.Find(kind, number));
}

uint32_t RmClient::Connect(const GpuInfo& gpu) {
  uint32_t status = Check(file_ = driver_.Open({Node::Kind::kControl}));
  // The driver attaches a GPU when its file is opened, and gives a device only to who has it open.
  if (status == NV_OK) status = Check(gpu_file_ = driver_.Open({Node::Kind::kGpu, gpu.minor}));
  if (status == NV_OK) status = Alloc(0, NV01_ROOT_CLIENT, nullptr, handle_);
  if (status != NV_OK) return status;

  OwnParams id = ParamsOf(CallKind::kControl, NV0000_CTRL_CMD_GPU_GET_ID_INFO_V2);
  id.Set("gpuId", gpu.gpu_id);
  status = Control(handle_, NV0000_CTRL_CMD_GPU_GET_ID_INFO_V2, id);
  if (status != NV_OK) return status;

  OwnParams device = ParamsOf(CallKind::kClass, NV01_DEVICE_0);
  device.Set("deviceId", id.Get("deviceInstance"));
  status = Alloc(handle_, NV01_DEVICE_0, device.data(), device_);
  if (status != NV_OK) return status;

  OwnParams subdevice = ParamsOf(CallKind::kClass, NV20_SUBDEVICE_0);
  subdevice.Set("subDeviceId", id.Get("subDeviceInstance"));
  return Alloc(device_, NV20_SUBDEVICE_0, subdevice.data(), subdevice_);
}

uint32_t RmClient::Alloc(uint32_t parent, uint32_t class_id, void* params, uint32_t& handle) {
  OwnParams call = ParamsOf(CallKind::kEscape, NV_ESC_RM_ALLOC);
  call.Set("hRoot", handle_);
  call.Set("hObjectParent", parent);
  call.Set("hObjectNew", handle);
  call.Set("hClass", class_id);
  call.SetPointer("pAllocParms", params);
  const uint32_t status = Escape(NV_ESC_RM_ALLOC, call);
  if (status == NV_OK) handle = call.Get("hObjectNew");
  return status;
}

uint32_t RmClient::Control(uint32_t object, uint32_t control, void* params, uint32_t size) {
  OwnParams call = ParamsOf(CallKind::kEscape, NV_ESC_RM_CONTROL);
  call.Set("hClient", handle_);
  call.Set("hObject", object);
  call.Set("cmd", control);
  call.SetPointer("params", params);
  call.Set("paramsSize", size);
  return Escape(NV_ESC_RM_CONTROL, call);
}

uint32_t RmClient::Control(uint32_t object, uint32_t control, OwnParams& params) {
  if (!params.ok() || params.data() == nullptr) return NV_ERR_NOT_SUPPORTED;
  return Control(object, control, params.data(), params.size());
}

uint32_t RmClient::Escape(uint32_t number, OwnParams& params) {
  if (!params.ok()) return NV_ERR_NOT_SUPPORTED;
  const uint32_t status =
      Check(driver_.Ioctl(file_, EscapeRequest(number, params.size()), params.data()));
  return status == NV_OK ? params.Get("status") : status;
}

}  // namespace gpukit::rm
