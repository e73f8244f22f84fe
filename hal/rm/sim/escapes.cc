#include "hal/rm/sim/escapes.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hal/pci.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/sim/controls.h"
#include "hal/rm/sim/events.h"
#include "hal/rm/sim/mappings.h"
#include "hal/rm/sim/numbers.h"
#include "hal/rm/sim/uvm.h"

namespace gpukit::rm::simulated {
namespace {

// nv_ioctl_xfer_t.
struct Transfer {
  uint32_t number;
  uint32_t size;
  void* argument;
};
constexpr uint32_t kMaxTransfer = 16384;           // NV_ABSOLUTE_MAX_IOCTL_SIZE
constexpr uint32_t kFailsWithEinval = UINT32_MAX;  // In place of a status.

int CardInfo(const Machine& machine, const Request& request) {
  const Layout* layout = request.call->params;
  const std::vector<SimGpu>& gpus = machine.profile().gpus;
  std::memset(request.argument, 0, request.size);
  if (request.size / layout->size < gpus.size()) return -EINVAL;
  for (size_t i = 0; i < gpus.size(); ++i) {
    Params card(layout, static_cast<uint8_t*>(request.argument) + (i * layout->size));
    card.Set("valid", 1);
    card.Set("pci_info.domain", gpus[i].pci_domain);
    card.Set("pci_info.bus", gpus[i].pci_bus);
    card.Set("pci_info.slot", gpus[i].pci_slot);
    card.Set("pci_info.vendor_id", kNvidiaVendorId);
    card.Set("pci_info.device_id", gpus[i].pci_device_id);
    card.Set("gpu_id", gpus[i].gpu_id);
    card.Set("minor_number", gpus[i].minor);
    if (!card.ok()) return -EINVAL;
  }
  return 0;
}

// RmPerformVersionCheck.
int CheckVersion(std::string_view ours, Params& params) {
  const uint32_t command = params.Get("cmd");
  const std::string theirs = params.GetText("versionString");
  params.Set("reply", NV_RM_API_VERSION_REPLY_RECOGNIZED);
  const bool agree = command == NV_RM_API_VERSION_CMD_RELAXED
                         ? theirs.starts_with(ours.substr(0, ours.find('.') + 1))
                         : theirs == ours;
  if (!agree || command == NV_RM_API_VERSION_CMD_QUERY) params.SetText("versionString", ours);
  return agree || command == NV_RM_API_VERSION_CMD_QUERY ? 0 : -EINVAL;
}

int RegisterFile(Machine& machine, File& file, Params& params) {
  const auto number = static_cast<int>(params.Get("ctl_fd"));
  const File* control = machine.FindFile(number);
  if (file.control != 0 || control == nullptr || control == &file || control->control != 0 ||
      control->node.kind != Node::Kind::kControl) {
    return -EINVAL;
  }
  file.control = number;
  return 0;
}

int AttachGpus(const Machine& machine, File& file, const Request& request) {
  std::vector<uint32_t> ids(request.size / sizeof(uint32_t));
  if (ids.empty() || !file.attached_gpus.empty()) return -EINVAL;
  std::memcpy(ids.data(), request.argument, ids.size() * sizeof(uint32_t));
  for (const uint32_t id : ids) {
    if (id != 0 && !machine.GpuWith(&SimGpu::gpu_id, id)) return -EINVAL;
  }
  file.attached_gpus = std::move(ids);
  return 0;
}

const Layout* ClassLayout(const Machine& machine, uint32_t class_id) {
  const Call* call = machine.abi().Find(CallKind::kClass, class_id);
  return call == nullptr ? nullptr : call->params;
}

// For an allocation that the driver makes on the caller's behalf.
OwnParams ClassParams(const Machine& machine, uint32_t class_id) {
  return OwnParams(machine.abi().Find(CallKind::kClass, class_id));
}

uint32_t Alloc(Machine& machine, int file, Params& call) {
  const uint32_t class_id = call.Get("hClass");
  // As in the driver, the class alone decides how many bytes are read.
  Params params(ClassLayout(machine, class_id), call.GetPointer("pAllocParms"));
  if (class_id == NV01_ROOT || class_id == NV01_ROOT_NON_PRIV || class_id == NV01_ROOT_CLIENT) {
    const uint32_t handle = machine.NewClient(file, getpid());
    call.Set("hClass", NV01_ROOT_CLIENT);
    call.Set("hObjectNew", handle);
    if (params.layout() != nullptr) std::memcpy(params.data(), &handle, sizeof(handle));
    return NV_OK;
  }
  Client* client = nullptr;
  uint32_t status = machine.Authorize(file, call.Get("hRoot"), client);
  if (status != NV_OK) return status;
  uint32_t handle = call.Get("hObjectNew");
  status = machine.Allocate(*client, call.Get("hObjectParent"), handle, class_id, params);
  call.Set("hObjectNew", handle);
  return status;
}

// RmDeprecatedAllocMemory.
uint32_t AllocMemory(Machine& machine, Client& client, Params& call) {
  const uint32_t class_id = call.Get("params.hClass");
  const uint32_t parent = call.Get("params.hObjectParent");
  const uint32_t flags = call.Get("params.flags");
  uint32_t handle = call.Get("params.hObjectNew");
  if (class_id == NV01_MEMORY_LOCAL_USER) {
    // Without privilege this only tells the heap's size, and the object holds no memory.
    OwnParams params = ClassParams(machine, NV01_MEMORY_VIRTUAL);
    const uint32_t status = machine.Allocate(client, parent, handle, NV01_MEMORY_VIRTUAL, params);
    if (status == NV_OK) {
      call.Set("params.limit", machine.HeapBytes(client.Find(handle)->gpu.value_or(0)) - 1);
    }
    return status;
  }
  constexpr uint32_t kNoMap = 1;
  const bool in_pci_space = Bits(flags, 11, 8) == 0;  // NVOS02_FLAGS_LOCATION
  const bool unbacked = Bits(flags, 17, 16) == 1;     // NVOS02_FLAGS_ALLOC
  const uint32_t mapping = Bits(flags, 31, 30);       // NVOS02_FLAGS_MAPPING
  if (class_id == NV01_MEMORY_SYSTEM_OS_DESCRIPTOR) {
    // RmAllocOsDescriptor.
    constexpr uint32_t kCached = 1, kWriteBack = 5;
    const uint32_t coherency = Bits(flags, 15, 12);
    if (!in_pci_space || mapping != kNoMap || (coherency > kCached && coherency != kWriteBack)) {
      return NV_ERR_INVALID_FLAGS;
    }
    const bool read_only = Bit(flags, 21) || Bit(flags, 22);  // For the user or the device.
    return Pin(machine, client, parent, handle, call.GetPointer("params.pMemory"),
               call.Get64("params.limit"), !read_only);
  }
  if (class_id != NV01_MEMORY_SYSTEM) return NV_ERR_INVALID_CLASS;
  if (!in_pci_space || unbacked) return NV_ERR_INVALID_FLAGS;
  OwnParams params = ClassParams(machine, class_id);
  params.Set("owner", 1);
  params.Set("attr", NVOS32_ATTR_LOCATION_PCI << 25);
  params.Set("size", call.Get64("params.limit") + 1);
  call.Set("params.pMemory", 0);
  uint32_t status = machine.Allocate(client, parent, handle, class_id, params);
  if (status != NV_OK || mapping == kNoMap) return status;
  uint64_t address = 0;
  status = Arm(machine, *client.Find(handle), 0, call.Get64("params.limit") + 1,
               static_cast<int>(call.Get("fd")), address);
  call.Set("params.pMemory", address);
  // The driver fails the ioctl itself then, and keeps the object.
  return status == NV_OK ? NV_OK : kFailsWithEinval;
}

uint32_t HeapPin(Machine& machine, Client& client, Params& call) {
  const std::string member = "data.AllocOsDesc.";
  const bool named = (call.Get(member + "flags") & NVOS32_ALLOC_FLAGS_MEMORY_HANDLE_PROVIDED) != 0;
  uint32_t handle = named ? call.Get(member + "hMemory") : 0;
  if (AttrLocation(call.Get(member + "attr")) == NVOS32_ATTR_LOCATION_VIDMEM) {
    return NV_ERR_INVALID_FLAGS;
  }
  // NVOS32_ATTR2_PROTECTION_USER and _DEVICE
  const bool read_only = Bits(call.Get(member + "attr2"), 23, 22) != 0;
  const uint32_t status =
      Pin(machine, client, call.Get("hObjectParent"), handle,
          call.GetPointer(member + "descriptor"), call.Get64(member + "limit"), !read_only);
  call.Set(member + "hMemory", handle);
  return status;
}

// _rmVidHeapControlAllocCommon. `member` is the union's.
uint32_t HeapAlloc(Machine& machine, Client& client, Params& call, const std::string& member) {
  const uint32_t flags = call.Get(member + "flags");
  uint32_t class_id = NV01_MEMORY_SYSTEM;
  if ((flags & NVOS32_ALLOC_FLAGS_VIRTUAL) != 0) {
    class_id = NV50_MEMORY_VIRTUAL;
  } else if (AttrLocation(call.Get(member + "attr")) == NVOS32_ATTR_LOCATION_VIDMEM) {
    class_id = NV01_MEMORY_LOCAL_USER;
  }
  OwnParams params = ClassParams(machine, class_id);
  for (const char* name : {"owner", "flags", "attr", "size", "alignment", "offset"}) {
    params.Set(name, call.Get64(member + name));
  }
  params.Set("rangeLo", call.Get64(member + "rangeBegin"));
  params.Set("rangeHi", call.Get64(member + "rangeEnd"));
  if (call.Has(member + "pitch")) {
    params.Set("size", call.Get64(member + "pitch") * call.Get64(member + "height"));
  }
  params.Set("hVASpace", call.Get("hVASpace"));
  const bool named = (flags & NVOS32_ALLOC_FLAGS_MEMORY_HANDLE_PROVIDED) != 0;
  uint32_t handle = named ? call.Get(member + "hMemory") : 0;
  if (!call.ok()) return NV_ERR_NOT_SUPPORTED;
  const uint32_t status =
      machine.Allocate(client, call.Get("hObjectParent"), handle, class_id, params);
  call.Set(member + "hMemory", handle);
  for (const char* name : {"size", "limit", "address", "offset"})
    call.Set(member + name, params.Get64(name));
  call.Set("total", 0);
  call.Set("free", 0);
  return status;
}

uint32_t HeapControl(Machine& machine, Client& client, Params& call) {
  switch (call.Get("function")) {
    case NVOS32_FUNCTION_ALLOC_SIZE:
      return HeapAlloc(machine, client, call, "data.AllocSize.");
    case NVOS32_FUNCTION_ALLOC_SIZE_RANGE:
      return HeapAlloc(machine, client, call, "data.AllocSizeRange.");
    case NVOS32_FUNCTION_ALLOC_TILED_PITCH_HEIGHT:
      return HeapAlloc(machine, client, call, "data.AllocTiledPitchHeight.");
    case NVOS32_FUNCTION_ALLOC_OS_DESCRIPTOR:
      return HeapPin(machine, client, call);
    case NVOS32_FUNCTION_FREE:
      // NVOS32_FREE_FLAGS_MEMORY_HANDLE_PROVIDED
      if ((call.Get("data.Free.flags") & 1) == 0) return NV_ERR_INVALID_ARGUMENT;
      machine.Free(client, call.Get("data.Free.hMemory"));
      return NV_OK;
    case NVOS32_FUNCTION_INFO: {
      const Object* parent = client.Find(call.Get("hObjectParent"));
      if (parent == nullptr || !parent->gpu) return NV_ERR_INVALID_OBJECT_HANDLE;
      call.Set("total", machine.HeapBytes(*parent->gpu));
      call.Set("free", machine.FreeBytes(*parent->gpu));
      call.Set("data.Info.size", machine.FreeBytes(*parent->gpu));
      return NV_OK;
    }
    default:
      return NV_ERR_NOT_SUPPORTED;
  }
}

std::string_view FirstField(const Params& params, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find_if(names, [&](auto name) { return params.Has(name); });
  return found == names.end() ? "" : *found;
}

uint32_t ClientOf(Params call) {
  return call.Get(FirstField(call, {"hRoot", "hClient", "params.hRoot", "params.hClient"}));
}

// The escapes of the resource manager, which name a client and answer with a status.
uint32_t ServeClient(Machine& machine, const Request& request, Params& call) {
  if (request.call->number == NV_ESC_RM_ALLOC) return Alloc(machine, request.file, call);
  if (request.call->number == NV_ESC_ALLOC_OS_EVENT)
    return AllocOsEvent(machine, request.file, call);
  if (request.call->number == NV_ESC_FREE_OS_EVENT) return FreeOsEvent(machine, call);
  Client* client = nullptr;
  uint32_t status = machine.Authorize(request.file, ClientOf(call), client);
  if (status != NV_OK) return status;
  switch (request.call->number) {
    case NV_ESC_RM_FREE:
      // The driver is built with RS_COMPATABILITY_MODE, in which a missing object is no error.
      machine.Free(*client, call.Get("hObjectOld"));
      return NV_OK;
    case NV_ESC_RM_CONTROL:
      return Control(machine, *client, call.Get("hObject"), call.Get("cmd"),
                     call.GetPointer("params"), call.Get("paramsSize"));
    case NV_ESC_RM_DUP_OBJECT: {
      uint32_t handle = call.Get("hObject");
      status = machine.Duplicate(*client, call.Get("hParent"), handle, call.Get("hClientSrc"),
                                 call.Get("hObjectSrc"));
      call.Set("hObject", handle);
      return status;
    }
    case NV_ESC_RM_SHARE:
      return Machine::SetShare(*client, call.Get("hObject"), call);
    case NV_ESC_RM_VID_HEAP_CONTROL:
      return HeapControl(machine, *client, call);
    case NV_ESC_RM_ALLOC_MEMORY:
      return AllocMemory(machine, *client, call);
    case NV_ESC_RM_MAP_MEMORY:
      return MapMemory(machine, *client, call);
    case NV_ESC_RM_UNMAP_MEMORY:
      return UnmapMemory(*client, call);
    case NV_ESC_RM_UPDATE_DEVICE_MAPPING_INFO:
      return UpdateDeviceMappingInfo(*client, call);
    case NV_ESC_RM_MAP_MEMORY_DMA:
      return MapMemoryDma(*client, call);
    case NV_ESC_RM_UNMAP_MEMORY_DMA:
      return UnmapMemoryDma(*client, call);
    default:
      return NV_ERR_NOT_SUPPORTED;
  }
}

// NV_CTL_DEVICE_ONLY and NV_ACTUAL_DEVICE_ONLY.
bool SuitsFile(uint32_t escape, const File& file, Params call) {
  switch (escape) {
    case NV_ESC_REGISTER_FD:
    case NV_ESC_WAIT_OPEN_COMPLETE:
    case NV_ESC_ALLOC_OS_EVENT:
    case NV_ESC_FREE_OS_EVENT:
    case NV_ESC_RM_GET_EVENT_DATA:
      return true;
    case NV_ESC_RM_ALLOC_MEMORY:
    case NV_ESC_NUMA_INFO:
    case NV_ESC_EXPORT_TO_DMABUF_FD:
      return file.gpu.has_value();
    case NV_ESC_RM_ALLOC:
      return !file.gpu || call.Get("hClass") == NV01_EVENT ||
             call.Get("hClass") == NV01_EVENT_OS_EVENT;
    default:
      return !file.gpu;
  }
}

int ServeUvm(Machine& machine, File& file, const Request& request, Params& call) {
  switch (request.call->number) {
    case UVM_INITIALIZE: {
      const bool shared = (call.Get64("flags") & UVM_INIT_FLAGS_MULTI_PROCESS_SHARING_MODE) != 0;
      if (!file.uvm) file.uvm = std::make_shared<UvmSpace>(machine, shared);
      return Answer(request, shared == file.uvm->shared() ? NV_OK : NV_ERR_INVALID_ARGUMENT);
    }
    case UVM_DEINITIALIZE:
      return 0;
    case UVM_MM_INITIALIZE: {
      const File* space = machine.FindFile(static_cast<int>(call.Get("uvmFd")));
      if (space == nullptr || !space->uvm) return Answer(request, NV_ERR_INVALID_ARGUMENT);
      if (space->uvm->shared()) return Answer(request, NV_WARN_NOTHING_TO_DO);
      return Answer(request, file.uvm ? NV_ERR_IN_USE : NV_OK);
    }
    default:
      if (!file.uvm) return Answer(request, NV_ERR_ILLEGAL_ACTION);
      const uint32_t status = file.uvm->Serve(request.call->name, call);
      return Answer(request, call.ok() ? status : NV_ERR_NOT_SUPPORTED);
  }
}

}  // namespace

int Decode(Machine& machine, int file, uint32_t number, void* argument, Request& request) {
  const File* open = machine.FindFile(file);
  if (open == nullptr) return -EBADF;
  if (open->node.kind == Node::Kind::kUvm) {
    const Call* call = machine.abi().Find(CallKind::kUvm, number);
    if (call == nullptr) return -ENOSYS;
    request = {file, call, argument, call->params == nullptr ? 0 : call->params->size};
  } else {
    Transfer escape = {EscapeNumber(number), EscapeSize(number), argument};
    if (escape.number == NV_ESC_IOCTL_XFER_CMD) {
      if (escape.size != sizeof(escape)) return -EINVAL;
      if (argument == nullptr) return -EFAULT;
      std::memcpy(&escape, argument, sizeof(escape));
      if (escape.size > kMaxTransfer) return -EINVAL;
    }
    const Call* call = machine.abi().FindEscape(escape.number, escape.size);
    if (call == nullptr) return -EINVAL;
    request = {file, call, escape.argument, escape.size};
  }
  return request.argument == nullptr && request.size > 0 ? -EFAULT : 0;
}

int Answer(const Request& request, uint32_t status) {
  if (request.call->kind == CallKind::kEscape && request.call->number >= NV_ESC_CARD_INFO &&
      request.call->number != NV_ESC_ALLOC_OS_EVENT &&
      request.call->number != NV_ESC_FREE_OS_EVENT) {
    return -EINVAL;
  }
  Params call(request.call->params, request.argument);
  call.Set(FirstField(call, {"status", "params.status", "Status", "rmStatus"}), status);
  return call.ok() ? 0 : -EINVAL;
}

int Serve(Machine& machine, const Request& request) {
  File* file = machine.FindFile(request.file);
  if (file == nullptr) return -EBADF;
  Params call(request.call->params, request.argument);
  if (request.call->kind == CallKind::kUvm) return ServeUvm(machine, *file, request, call);
  if (!SuitsFile(request.call->number, *file, call)) return -EINVAL;
  int result = 0;
  switch (request.call->number) {
    case NV_ESC_CARD_INFO:
      return CardInfo(machine, request);
    case NV_ESC_ATTACH_GPUS_TO_FD:
      return AttachGpus(machine, *file, request);
    case NV_ESC_CHECK_VERSION_STR:
      result = CheckVersion(machine.profile().driver_version, call);
      break;
    case NV_ESC_REGISTER_FD:
      result = RegisterFile(machine, *file, call);
      break;
    case NV_ESC_SYS_PARAMS:
      break;
    case NV_ESC_WAIT_OPEN_COMPLETE:
      std::memset(request.argument, 0, request.size);
      break;
    case NV_ESC_NUMA_INFO:
      std::memset(request.argument, 0, request.size);
      call.Set("nid", UINT32_MAX);  // The GPU's memory is no NUMA node.
      break;
    default: {
      const uint32_t status = ServeClient(machine, request, call);
      if (status == kFailsWithEinval) return -EINVAL;
      return Answer(request, call.ok() ? status : NV_ERR_NOT_SUPPORTED);
    }
  }
  return call.ok() ? result : -EINVAL;
}

Target TargetOf(Machine& machine, const Request& request) {
  Target target = {.kind = request.call->kind,
                   .number = request.call->number,
                   .gpu = machine.FindFile(request.file)->gpu};
  if (request.call->kind != CallKind::kEscape || request.call->repeats) return target;
  Params call(request.call->params, request.argument);
  if (request.call->selector_offset != kNoOffset) {
    target.inner_kind = request.call->selector;
    target.inner_number = call.Get(FirstField(call, {"cmd", "hClass"}));
  }
  if (target.inner_kind == CallKind::kClass && target.inner_number == NV01_DEVICE_0) {
    Params device(ClassLayout(machine, NV01_DEVICE_0), call.GetPointer("pAllocParms"));
    target.gpu = machine.GpuWith(&SimGpu::device_instance, device.Get("deviceId"));
  } else if (Client* client = machine.FindClient(ClientOf(call))) {
    const Object* object = client->Find(
        call.Get(FirstField(call, {"hObjectOld", "hObjectParent", "hParent", "hObject"})));
    if (object != nullptr && object->gpu) target.gpu = object->gpu;
  }
  return target;
}

}  // namespace gpukit::rm::simulated
