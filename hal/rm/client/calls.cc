#include "hal/rm/client/calls.h"

#include <cerrno>

#include "hal/rm/constants/constants.h"

namespace gpukit::rm {

uint32_t Send(Driver& driver, int file, const OwnParams& call) {
  const Call* const row = call.call();
  if (!call.ok() || row == nullptr || row->status == nullptr) return NV_ERR_NOT_SUPPORTED;
  const uint32_t request =
      row->kind == CallKind::kUvm ? row->number : EscapeRequest(row->number, call.size());
  if (const int result = driver.Ioctl(file, request, call.data()); result < 0) {
    errno = -result;
    return NV_ERR_OPERATING_SYSTEM;
  }
  return call.Get(row->status->name);
}

uint32_t Alloc(Driver& driver, const Abi& abi, Target parent, uint32_t class_id, void* params,
               uint32_t& handle) {
  const OwnParams call(abi, CallKind::kEscape, NV_ESC_RM_ALLOC);
  call.Set("hRoot", parent.client);
  call.Set("hObjectParent", parent.object);
  call.Set("hObjectNew", handle);
  call.Set("hClass", class_id);
  call.SetPointer("pAllocParms", params);
  const uint32_t status = Send(driver, parent.file, call);
  if (status == NV_OK) handle = call.Get("hObjectNew");
  return status;
}

uint32_t Control(Driver& driver, const Abi& abi, Target target, uint32_t control, void* params,
                 uint32_t size) {
  const OwnParams call(abi, CallKind::kEscape, NV_ESC_RM_CONTROL);
  call.Set("hClient", target.client);
  call.Set("hObject", target.object);
  call.Set("cmd", control);
  call.SetPointer("params", params);
  call.Set("paramsSize", size);
  return Send(driver, target.file, call);
}

uint32_t Control(Driver& driver, const Abi& abi, Target target, const OwnParams& params) {
  if (!params.ok() || params.data() == nullptr) return NV_ERR_NOT_SUPPORTED;
  return Control(driver, abi, target, params.call()->number, params.data(), params.size());
}

std::optional<uint64_t> HeapBytes(Driver& driver, const Abi& abi, Target subdevice) {
  OwnParams params(abi, CallKind::kControl, NV2080_CTRL_CMD_FB_GET_INFO_V2);
  params.Set("fbInfoListSize", 1);
  params.Set("fbInfoList[].index", NV2080_CTRL_FB_INFO_INDEX_HEAP_SIZE);
  if (Control(driver, abi, subdevice, params) != NV_OK) return std::nullopt;
  return params.Get64("fbInfoList[].data") << 10;
}

}  // namespace gpukit::rm
