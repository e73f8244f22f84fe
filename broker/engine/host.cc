#include "broker/engine/host.h"

#include <cstdint>
#include <optional>
#include <vector>

#include "broker/engine/view.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

// The zeroed parameters of a call.
struct Message {
  Message(const rm::Abi& abi, rm::CallKind kind, uint32_t call_number)
      : number(call_number),
        call(abi.Find(kind, number)),
        layout(call == nullptr ? nullptr : call->params),
        bytes(layout == nullptr ? 0 : layout->size),
        view(layout, bytes.data(), broken) {}

  uint32_t size() const { return static_cast<uint32_t>(bytes.size()); }

  // Returns RM's status.
  uint32_t Send(rm::Driver& driver, int file) {
    view.Set("status", rm::NV_OK);
    if (broken || driver.Ioctl(file, rm::EscapeRequest(number, size()), bytes.data()) != 0) {
      return rm::NV_ERR_OPERATING_SYSTEM;
    }
    return view.Get32("status");
  }

  const uint32_t number;
  const rm::Call* const call;
  const rm::Layout* const layout;
  std::vector<uint8_t> bytes;
  bool broken = false;
  const View view;
};

bool Control(const Host& host, HostObject target, Message& params) {
  Message escape(host.abi(), rm::CallKind::kEscape, rm::NV_ESC_RM_CONTROL);
  escape.view.Set("hClient", target.client);
  escape.view.Set("hObject", target.object);
  escape.view.Set("cmd", params.number);
  escape.view.Set("params", reinterpret_cast<uintptr_t>(params.bytes.data()));
  escape.view.Set("paramsSize", params.size());
  return !params.broken && escape.Send(host.driver(), target.file) == rm::NV_OK;
}

}  // namespace

bool Host::Free(HostObject target) const {
  Message escape(abi_, rm::CallKind::kEscape, rm::NV_ESC_RM_FREE);
  escape.view.Set("hRoot", target.client);
  escape.view.Set("hObjectOld", target.object);
  const uint32_t status = escape.Send(driver_, target.file);
  return status == rm::NV_OK || status == rm::NV_ERR_OBJECT_NOT_FOUND;
}

std::optional<uint32_t> Host::DeviceInstance(HostObject client, uint32_t gpu_id) const {
  Message params(abi_, rm::CallKind::kControl, rm::NV0000_CTRL_CMD_GPU_GET_ID_INFO_V2);
  params.view.Set("gpuId", gpu_id);
  params.view.Set("deviceInstance", 0);
  if (!Control(*this, client, params)) return std::nullopt;
  return params.view.Get32("deviceInstance");
}

std::optional<uint64_t> Host::HeapBytes(HostObject subdevice) const {
  Message params(abi_, rm::CallKind::kControl, rm::NV2080_CTRL_CMD_FB_GET_INFO_V2);
  params.view.Set("fbInfoListSize", 1);
  params.view.Set("fbInfoList[].index", rm::NV2080_CTRL_FB_INFO_INDEX_HEAP_SIZE);
  params.view.Set("fbInfoList[].data", 0);
  if (!Control(*this, subdevice, params)) return std::nullopt;
  return params.view.Get("fbInfoList[].data") << 10;
}

}  // namespace gpukit::broker
