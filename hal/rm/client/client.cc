#include "hal/rm/client/client.h"

#include <cerrno>

#include "hal/rm/constants/constants.h"

namespace gpukit::rm {

RmClient::~RmClient() {
  // The client goes with its file, and before the GPU's, which keeps the GPU initialised.
  if (file_ >= 0) driver_.Close(file_);
  if (gpu_file_ >= 0) driver_.Close(gpu_file_);
}

uint32_t RmClient::Open(Node node, int& file) {
  file = driver_.Open(node);
  if (file >= 0) return NV_OK;
  error_ = -file;
  return NV_ERR_OPERATING_SYSTEM;
}

uint32_t RmClient::Note(uint32_t status) {
  if (status == NV_ERR_OPERATING_SYSTEM) error_ = errno;
  return status;
}

OwnParams RmClient::ParamsOf(CallKind kind, uint32_t number) const {
  return OwnParams(abi_.Find(kind, number));
}

uint32_t RmClient::Connect() {
  const uint32_t status = Open({Node::Kind::kControl}, file_);
  return status == NV_OK ? Alloc(0, NV01_ROOT_CLIENT, nullptr, handle_) : status;
}

uint32_t RmClient::Connect(const GpuInfo& gpu) {
  uint32_t status = Connect();
  // The driver attaches a GPU when its file is opened, and gives a device only to who has it open.
  if (status == NV_OK) status = Open({Node::Kind::kGpu, gpu.minor}, gpu_file_);
  if (status != NV_OK) return status;

  OwnParams id = ParamsOf(CallKind::kControl, NV0000_CTRL_CMD_GPU_GET_ID_INFO_V2);
  id.Set("gpuId", gpu.gpu_id);
  status = Control(handle_, id);
  if (status != NV_OK) return status;

  OwnParams device = ParamsOf(CallKind::kClass, NV01_DEVICE_0);
  device.Set("deviceId", id.Get("deviceInstance"));
  device.Set("hClientShare", handle_);  // Gives the device a private address space.
  status = Alloc(handle_, NV01_DEVICE_0, device.data(), device_);
  if (status != NV_OK) return status;

  OwnParams subdevice = ParamsOf(CallKind::kClass, NV20_SUBDEVICE_0);
  subdevice.Set("subDeviceId", id.Get("subDeviceInstance"));
  return Alloc(device_, NV20_SUBDEVICE_0, subdevice.data(), subdevice_);
}

uint32_t RmClient::Alloc(uint32_t parent, uint32_t class_id, void* params, uint32_t& handle) {
  return Note(rm::Alloc(driver_, abi_, {file_, handle_, parent}, class_id, params, handle));
}

uint32_t RmClient::Control(uint32_t object, uint32_t control, void* params, uint32_t size) {
  return Note(rm::Control(driver_, abi_, {file_, handle_, object}, control, params, size));
}

uint32_t RmClient::Control(uint32_t object, const OwnParams& params) {
  return Note(rm::Control(driver_, abi_, {file_, handle_, object}, params));
}

uint32_t RmClient::Escape(const OwnParams& params) { return Note(Send(driver_, file_, params)); }

}  // namespace gpukit::rm
