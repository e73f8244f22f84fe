#include "broker/engine/rules.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

constexpr auto kArgument = Exchange::Part::kArgument;
constexpr auto kParams = Exchange::Part::kParams;

constexpr uint32_t kRegisterVaSpace = 0x503c0102;  // NV503C_CTRL_CMD_REGISTER_VA_SPACE.

// NVOS54_FLAGS_FINN_SERIALIZED and NVOS64_FLAGS_FINN_SERIALIZED.
constexpr uint32_t kSerializedControl = 0x4;
constexpr uint32_t kSerializedAlloc = 0x1;

Denial Unserved(std::string_view what) {
  return {std::string(what) + " not supported", rm::NV_ERR_NOT_SUPPORTED, EOPNOTSUPP};
}

Verdict NeedPages(const Exchange& exchange) {
  if (exchange.guest().reach == Reach::kNone) return OutOfReach();
  return {};
}

Verdict ScreenAlloc(Exchange& exchange) {
  const View argument = exchange.Sent(kArgument);
  if (argument.Has("flags") && (argument.Get("flags") & kSerializedAlloc) != 0) {
    return Unserved("serialized parameters are");
  }
  if (exchange.selected()->number == rm::NV01_EVENT_OS_EVENT) return NeedPages(exchange);
  return {};
}

Verdict ScreenControl(Exchange& exchange) {
  if ((exchange.Sent(kArgument).Get("flags") & kSerializedControl) != 0) {
    return Unserved("serialized parameters are");
  }
  // These make objects, or keep them alive in a file, where the tree would not see it.
  const auto exports = [](const rm::Field& field) {
    return field.creates || field.role == rm::Role::kDescriptor;
  };
  const rm::Layout* layout = exchange.selected()->params;
  if (layout != nullptr && std::ranges::any_of(layout->special, exports)) {
    return Unserved("exporting and importing objects is");
  }
  return {};
}

Verdict ScreenHeap(Exchange& exchange) {
  switch (exchange.Sent(kArgument).Get("function")) {
    case rm::NVOS32_FUNCTION_ALLOC_SIZE:
    case rm::NVOS32_FUNCTION_ALLOC_SIZE_RANGE:
    case rm::NVOS32_FUNCTION_FREE:
    case rm::NVOS32_FUNCTION_INFO:
      return {};
    case rm::NVOS32_FUNCTION_ALLOC_OS_DESCRIPTOR:
      return NeedPages(exchange);
    default:
      return Unserved("this heap function is");
  }
}

Verdict ScreenAllocMemory(Exchange& exchange) {
  const View argument = exchange.Sent(kArgument);
  const uint64_t memory_class = argument.Get("params.hClass");
  if (memory_class == rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR) return NeedPages(exchange);
  if (memory_class != rm::NV01_MEMORY_SYSTEM) return Unserved("this class of memory is");
  return MapsAtOnce(argument.Get("params.flags")) ? NeedPages(exchange) : Verdict();
}

Verdict Forward(Exchange& exchange) {
  exchange.Forward();
  return {};
}

// As the driver's RmPerformVersionCheck, which would write each mismatch to the kernel's log.
Verdict CheckVersion(Exchange& exchange) {
  const View argument = exchange.Working(kArgument);
  const rm::Field& field = argument.Field("versionString");
  char* const text = reinterpret_cast<char*>(argument.At(field));
  char* const end = text + size_t{field.count} * field.size;
  std::string theirs(text, std::find(text, end, '\0'));
  const std::string& ours = exchange.guest().host.version();

  const uint64_t command = argument.Get("cmd");
  if (command == rm::NV_RM_API_VERSION_CMD_QUERY || theirs == ours ||
      (command == rm::NV_RM_API_VERSION_CMD_RELAXED &&
       theirs.starts_with(ours.substr(0, ours.find('.')) + '.'))) {
    return Forward(exchange);
  }
  std::fill(text, end, '\0');
  if (text != end) ours.copy(text, static_cast<size_t>(end - text) - 1);
  argument.Set("reply", rm::NV_RM_API_VERSION_REPLY_RECOGNIZED);
  std::ranges::replace_if(theirs, [](char c) { return c < ' ' || c > '~'; }, '?');
  return Denial{
      .why = "the guest's libraries are version " + theirs + ", but the driver is version " + ours,
      .has_reply = true};
}

// One level of links only, so that there is no cycle and no long chain.
Verdict RegisterFile(Exchange& exchange) {
  File& file = *exchange.file();
  const std::shared_ptr<File> control = exchange.NamedFile();
  const auto may_link = [&] { return !file.is_control && !file.control && !control->control; };
  {
    const std::lock_guard lock(exchange.guest().mutex);
    if (control == nullptr || control.get() == &file ||
        control->node.kind != rm::Node::Kind::kControl || !may_link()) {
      return Denial{"these two files cannot be linked"};
    }
    control->is_control = true;
  }
  exchange.Forward();
  const std::lock_guard lock(exchange.guest().mutex);
  if (exchange.succeeded() && may_link()) file.control = control;
  return {};
}

Verdict Control(Exchange& exchange) {
  Object* const target = exchange.ObjectIn("hObject");
  if (target == nullptr) return Denial{"hObject is not an object", rm::NV_ERR_OBJECT_NOT_FOUND};
  exchange.Substitute(kArgument, "flags", 0);  // The others are for callers in the kernel.
  if (exchange.Bytes(kParams).empty()) exchange.Substitute(kArgument, "paramsSize", 0);

  switch (exchange.selected()->number) {
    case rm::NV0000_CTRL_CMD_GPU_GET_ATTACHED_IDS:
    case rm::NV0000_CTRL_CMD_GPU_GET_PROBED_IDS:
      return ListGpuIds(exchange);
    case rm::NV0000_CTRL_CMD_GPU_GET_ACTIVE_DEVICE_IDS:
      return ListActiveDevices(exchange);
    case rm::NV0000_CTRL_CMD_GPU_ATTACH_IDS:
    case rm::NV0000_CTRL_CMD_GPU_DETACH_IDS:
      return AttachOrDetach(exchange);
    case rm::NV0000_CTRL_CMD_CLIENT_SET_INHERITED_SHARE_POLICY:
      return Share(exchange, kParams);
    case rm::NV2080_CTRL_CMD_FB_GET_INFO:
    case rm::NV2080_CTRL_CMD_FB_GET_INFO_V2:
      return MemoryInfo(exchange, *target);
    case rm::NV2080_CTRL_CMD_GPU_GET_PIDS:
      return ListProcesses(exchange, *target);
    case rm::NV2080_CTRL_CMD_GPU_GET_PID_INFO:
      return ProcessInfo(exchange, *target);
    case kRegisterVaSpace:
      return RegisterAddressSpace(exchange, *target);
    default:
      return Forward(exchange);
  }
}

}  // namespace

Denial TooManyObjects() { return {"too many objects", rm::NV_ERR_INSUFFICIENT_RESOURCES}; }

Denial OverQuota(Resource::Kind kind, uint64_t bytes) {
  return {std::to_string(bytes) + " more bytes exceed the quota of " +
              (kind == Resource::Kind::kVideoMemory ? "video memory" : "pinned memory"),
          rm::NV_ERR_NO_MEMORY};
}

Denial OutOfReach() {
  return {
      "this guest has the control calls only: mapped memory and events need a sandbox, or a VM "
      "with a page window, which stock Firecracker cannot have",
      rm::NV_ERR_NOT_SUPPORTED, EOPNOTSUPP};
}

Verdict Screen(Exchange& exchange) {
  if (exchange.call().kind == rm::CallKind::kUvm) return ScreenUvm(exchange);
  switch (exchange.call().number) {
    case rm::NV_ESC_RM_ALLOC:
      return ScreenAlloc(exchange);
    case rm::NV_ESC_RM_CONTROL:
      return ScreenControl(exchange);
    case rm::NV_ESC_RM_VID_HEAP_CONTROL:
      return ScreenHeap(exchange);
    case rm::NV_ESC_RM_ALLOC_MEMORY:
      return ScreenAllocMemory(exchange);
    case rm::NV_ESC_RM_MAP_MEMORY:
    case rm::NV_ESC_RM_UNMAP_MEMORY:
    case rm::NV_ESC_RM_MAP_MEMORY_DMA:
    case rm::NV_ESC_RM_UNMAP_MEMORY_DMA:
    case rm::NV_ESC_RM_UPDATE_DEVICE_MAPPING_INFO:
    case rm::NV_ESC_ALLOC_OS_EVENT:
    case rm::NV_ESC_FREE_OS_EVENT:
      return NeedPages(exchange);
    default:
      return {};
  }
}

Verdict Serve(Exchange& exchange) {
  if (exchange.call().kind == rm::CallKind::kUvm) return ServeUvm(exchange);
  switch (exchange.call().number) {
    case rm::NV_ESC_RM_CONTROL:
      return Control(exchange);
    case rm::NV_ESC_RM_ALLOC:
      return Alloc(exchange);
    case rm::NV_ESC_RM_ALLOC_MEMORY:
      return AllocMemory(exchange);
    case rm::NV_ESC_RM_VID_HEAP_CONTROL:
      return VidHeapControl(exchange);
    case rm::NV_ESC_RM_MAP_MEMORY:
      return MapMemory(exchange);
    case rm::NV_ESC_RM_UNMAP_MEMORY:
      return UnmapMemory(exchange);
    case rm::NV_ESC_RM_UPDATE_DEVICE_MAPPING_INFO:
      return MoveMapping(exchange);
    case rm::NV_ESC_RM_MAP_MEMORY_DMA:
      return MapForGpu(exchange);
    case rm::NV_ESC_RM_UNMAP_MEMORY_DMA:
      return UnmapForGpu(exchange);
    case rm::NV_ESC_ALLOC_OS_EVENT:
      return AllocEvent(exchange);
    case rm::NV_ESC_FREE_OS_EVENT:
      return FreeEvent(exchange);
    case rm::NV_ESC_RM_DUP_OBJECT:
      return DupObject(exchange);
    case rm::NV_ESC_RM_FREE:
      return Free(exchange);
    case rm::NV_ESC_RM_SHARE:
      return Share(exchange, kArgument);
    case rm::NV_ESC_CARD_INFO:
      return CardInfo(exchange);
    case rm::NV_ESC_CHECK_VERSION_STR:
      return CheckVersion(exchange);
    case rm::NV_ESC_REGISTER_FD:
      return RegisterFile(exchange);
    case rm::NV_ESC_SYS_PARAMS:
      // The driver keeps the first caller's memory block size for the whole machine, and fails
      // everyone who later gives another.
      exchange.Answer();
      return {};
    case rm::NV_ESC_ATTACH_GPUS_TO_FD:
    case rm::NV_ESC_NUMA_INFO:
    case rm::NV_ESC_WAIT_OPEN_COMPLETE:
      return Forward(exchange);
    default:
      // A new escape may make objects, so a row in the table is not enough.
      return Unserved("this escape is");
  }
}

}  // namespace gpukit::broker
