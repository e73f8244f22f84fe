#include "broker/engine/test_program.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <string>

#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

using Next = std::function<uint32_t(uint32_t)>;

void Require(int64_t status, const char* what) {
  if (status == 0) return;
  std::fprintf(stderr, "%s failed: %" PRId64 "\n", what, status);
  std::abort();
}

// Few, so that they meet: the program's own, the driver's range, and the engine's.
uint32_t SomeHandle(const Program& program, const Next& next) {
  const uint32_t handles[] = {1,
                              2,
                              3,
                              4,
                              0,
                              0xcaf00000,
                              0xcaf00001,
                              0x6b000000,
                              0x6bffffff,
                              0xffffffff,
                              0xc1d00001,
                              program.client,
                              Program::kDevice,
                              Program::kSubdevice};
  return handles[next(std::size(handles))];
}

uint32_t SomeClient(const Program& program, const Next& next) {
  const uint32_t others[] = {0, program.client + 1, program.client - 1, 0xc1d00001, 0xc1d00002};
  return next(4) < 3 ? program.client : others[next(std::size(others))];
}

uint64_t SomeNumber(const Next& next) {
  const uint64_t value = uint64_t{next(8)} << (next(2) == 0 ? 0 : next(64));
  return next(8) == 7 ? ~value : value;
}

uint64_t SomeValue(const Program& program, rm::Role role, const Next& next) {
  switch (role) {
    case rm::Role::kClient:
      return SomeClient(program, next);
    case rm::Role::kObject:
      return SomeHandle(program, next);
    case rm::Role::kDescriptor:
      return uint64_t{next(8)} - 1;
    case rm::Role::kGpuId:
      return uint64_t{next(5)} << 8;
    default:
      return SomeNumber(next);
  }
}

void ChangeAField(const Program& program, Message& message, size_t buffer, const Next& next) {
  const rm::Layout* layout = message.layouts[buffer];
  if (layout == nullptr || message.buffers[buffer].bytes.empty()) return;
  const auto fields = next(2) == 0 ? layout->special : layout->data;
  if (fields.empty()) return;
  const rm::Field& field = fields[next(static_cast<uint32_t>(fields.size()))];
  message.At(buffer).Set(field.name, SomeValue(program, field.role, next),
                         next(std::min(field.count, 3U)));
}

Message SomeRow(const Program& program, const Next& next) {
  const auto calls = program.abi.calls();
  const rm::Call& row = calls[next(static_cast<uint32_t>(calls.size()))];
  // The tests compare the engine's count of objects with the driver's, which lacks these.
  if (row.rule == "inert") return SomeRow(program, [&](uint32_t bound) { return next(bound) % 8; });
  if (row.kind == rm::CallKind::kClass) {
    return Message::Alloc(program.abi, program.client, SomeHandle(program, next),
                          SomeHandle(program, next), row.number, next(2) == 0);
  }
  if (row.kind != rm::CallKind::kControl) {
    Message message(row, row.repeats ? 1 + next(4) : 1);
    for (const char* name : {"hClient", "hRoot"}) message.argument().Set(name, program.client);
    return message;
  }
  const uint32_t owner = rm::ControlClass(row.number);
  Message message = program.Control(owner == 0                   ? program.client
                                    : owner == rm::NV01_DEVICE_0 ? Program::kDevice
                                                                 : Program::kSubdevice,
                                    row.number);
  if (row.params == nullptr) return message;
  for (const rm::Field& field : row.params->special) {
    if (field.role != rm::Role::kPointer || field.length_offset == rm::kNoOffset) continue;
    const uint32_t count = 1 + next(300);
    std::memcpy(&message.buffers[1].bytes[field.length_offset], &count, sizeof(count));
    message.Attach(1, field, field.target, size_t{count} * field.element_size);
  }
  return message;
}

Message SomeCall(const Program& program, const Next& next) {
  constexpr uint32_t kChannelGroup = 0xa06c;
  constexpr uint32_t kContextShare = 0x9067;
  const uint32_t handle = SomeHandle(program, next);
  switch (next(9)) {
    case 8: {
      constexpr uint32_t kExport = 0x3d0b, kImport = 0x3d0c;
      Message message = program.Control(program.client, next(2) == 0 ? kExport : kImport);
      message.params().Set("fd", 3 + next(3));
      for (const char* name : {"hDevice", "hParent"}) message.params().Set(name, Program::kDevice);
      message.params().Set("maxObjects", 3);
      message.params().Set("numObjects", 1 + next(2));
      for (const uint32_t i : {0, 1}) message.params().Set("objects", SomeHandle(program, next), i);
      return message;
    }
    case 0:
    case 1: {
      const uint64_t bytes = uint64_t{1 + next(16)} << next(24);
      const bool video = next(2) == 0;
      return program.Memory(handle, bytes, video, static_cast<Route>(next(5)));
    }
    case 2: {
      Message message = Message::Escape(program.abi, rm::NV_ESC_RM_FREE);
      message.argument().Set("hRoot", program.client);
      message.argument().Set("hObjectOld", handle);
      return message;
    }
    case 3: {
      Message message = Message::Escape(program.abi, rm::NV_ESC_RM_DUP_OBJECT);
      message.argument().Set("hClient", program.client);
      message.argument().Set("hParent", Program::kDevice);
      message.argument().Set("hObject", handle);
      message.argument().Set("hClientSrc", SomeClient(program, next));
      message.argument().Set("hObjectSrc", SomeHandle(program, next));
      return message;
    }
    case 4: {
      constexpr uint32_t kClasses[] = {rm::FERMI_VASPACE_A, kChannelGroup, kContextShare,
                                       rm::NV01_MEMORY_VIRTUAL, rm::NV01_ROOT};
      const uint32_t made = kClasses[next(std::size(kClasses))];
      Message message = program.Alloc(
          made == kContextShare ? SomeHandle(program, next) : Program::kDevice, handle, made);
      message.params().Set("hVASpace", next(5));
      message.params().Set("hObjectError", next(5));
      return message;
    }
    default:
      return SomeRow(program, next);
  }
}

void Damage(Message& message, const Next& next) {
  if (message.buffers.empty()) return;
  Buffer& buffer = message.buffers[next(static_cast<uint32_t>(message.buffers.size()))];
  const auto size = static_cast<uint32_t>(buffer.bytes.size());
  switch (next(6)) {
    case 0:
      message.request ^= 1U << next(32);
      break;
    case 1:
      buffer.bytes = buffer.bytes.first(next(size + 1));
      break;
    case 2:
      buffer.parent = next(4);
      buffer.pointer_offset = next(64);
      break;
    case 3:
      message.buffers.push_back(Buffer(buffer));
      break;
    case 4:
      message.buffers.pop_back();
      break;
    default:
      if (size != 0) buffer.bytes[next(size)] = static_cast<uint8_t>(next(256));
  }
}

}  // namespace

Message::Message(const rm::Call& row, size_t elements) : call(&row), request(row.number) {
  const size_t size = row.params == nullptr ? 0 : row.params->size * elements;
  if (row.kind == rm::CallKind::kEscape) {
    request = rm::EscapeRequest(row.number, static_cast<uint32_t>(size));
  }
  if (size == 0) return;
  buffers.push_back({0, 0, storage_.emplace_back(size)});
  layouts.push_back(row.params);
}

Message Message::Escape(const rm::Abi& abi, uint32_t number, size_t elements) {
  return Message(*abi.Find(rm::CallKind::kEscape, number), elements);
}

Message Message::Control(const rm::Abi& abi, uint32_t client, uint32_t object, uint32_t control) {
  Message message = Escape(abi, rm::NV_ESC_RM_CONTROL);
  message.argument().Set("hClient", client);
  message.argument().Set("hObject", object);
  if (const rm::Call* row = abi.Find(rm::CallKind::kControl, control)) message.Select(*row, 24);
  message.argument().Set("cmd", control);
  return message;
}

Message Message::Alloc(const rm::Abi& abi, uint32_t client, uint32_t parent, uint32_t handle,
                       uint32_t object_class, bool long_form) {
  Message message(*abi.FindEscape(rm::NV_ESC_RM_ALLOC, long_form ? 48 : 32));
  message.argument().Set("hRoot", client);
  message.argument().Set("hObjectParent", parent);
  message.argument().Set("hObjectNew", handle);
  if (const rm::Call* row = abi.Find(rm::CallKind::kClass, object_class)) message.Select(*row);
  message.argument().Set("hClass", object_class);
  if (long_form) message.argument().Set("paramsSize", 0);  // As NVIDIA's libraries do.
  return message;
}

uint32_t Message::Attach(uint32_t parent, const rm::Field& pointer, const rm::Layout* layout,
                         size_t size) {
  std::memcpy(&buffers[parent].bytes[pointer.offset], &kGuestPointer, sizeof(kGuestPointer));
  buffers.push_back({parent, pointer.offset, storage_.emplace_back(size)});
  layouts.push_back(layout);
  return static_cast<uint32_t>(buffers.size() - 1);
}

void Message::Select(const rm::Call& selected, uint32_t flat_size) {
  const bool control = selected.kind == rm::CallKind::kControl;
  const uint32_t size = selected.flat ? flat_size : selected.params ? selected.params->size : 0;
  argument().Set(control ? "cmd" : "hClass", selected.number);
  argument().Set("paramsSize", size);
  if (size != 0) {
    Attach(0, *call->params->Find(control ? "params" : "pAllocParms"), selected.params, size);
  }
}

rm::Params Message::At(size_t buffer, size_t element) {
  if (buffer >= buffers.size() || layouts[buffer] == nullptr) return {nullptr, nullptr};
  return {layouts[buffer], buffers[buffer].bytes.data() + element * layouts[buffer]->size};
}

const rm::Field* Message::status_field() const {
  if (call->params == nullptr || call->number == rm::NV_ESC_NUMA_INFO) return nullptr;
  for (const char* name : {"status", "params.status", "rmStatus"}) {
    if (const rm::Field* field = call->params->Find(name)) return field;
  }
  return nullptr;
}

int64_t Message::Send(Session& session, int file, uint32_t pid, uint32_t user) {
  const int result = session.Ioctl({file, request, pid, buffers, std::move(pages), &outcome, user});
  if (result != 0 || status_field() == nullptr) return result;
  return rm::Params(call->params, storage_[0].data()).Get(status_field()->name);
}

Program::Program(Session& its_session, const rm::Abi& its_abi, const rm::GpuInfo& gpu,
                 uint32_t its_pid, uint32_t its_user)
    : session(its_session),
      abi(its_abi),
      pid(its_pid),
      user(its_user),
      control_file(session.Open({})),
      gpu_file(session.Open({rm::Node::Kind::kGpu, gpu.minor})) {
  Message link = Message::Escape(abi, rm::NV_ESC_REGISTER_FD);
  link.argument().Set("ctl_fd", static_cast<uint64_t>(control_file));
  Require(link.Send(session, gpu_file), "REGISTER_FD");

  Message root = Alloc(0, 0, rm::NV01_ROOT);
  Require(Send(root), "the client");
  client = root.argument().Get("hObjectNew");

  Message attach = Control(client, rm::NV0000_CTRL_CMD_GPU_ATTACH_IDS);
  attach.params().Set("gpuIds", gpu.gpu_id);
  attach.params().Set("gpuIds", rm::NV0000_CTRL_GPU_INVALID_ID, 1);
  Require(Send(attach), "ATTACH_IDS");

  Message info = Control(client, rm::NV0000_CTRL_CMD_GPU_GET_ID_INFO_V2);
  info.params().Set("gpuId", gpu.gpu_id);
  Require(Send(info), "GET_ID_INFO_V2");

  Message device = Alloc(client, kDevice, rm::NV01_DEVICE_0);
  device.params().Set("deviceId", info.params().Get("deviceInstance"));
  Require(Send(device), "the device");
  Require(Make(kDevice, kSubdevice, rm::NV20_SUBDEVICE_0), "the subdevice");
}

int64_t Program::Send(Message& message) const {
  const bool on_gpu = message.call->number == rm::NV_ESC_RM_ALLOC_MEMORY ||
                      message.call->number == rm::NV_ESC_NUMA_INFO;
  return message.Send(session, on_gpu ? gpu_file : control_file, pid, user);
}

Message Program::Control(uint32_t object, uint32_t control) const {
  return Message::Control(abi, client, object, control);
}

Message Program::Alloc(uint32_t parent, uint32_t handle, uint32_t object_class) const {
  return Message::Alloc(abi, client, parent, handle, object_class);
}

Message Program::Memory(uint32_t handle, uint64_t bytes, bool video, Route route) const {
  const auto describe = [&](rm::Params params, const std::string& prefix) {
    params.Set(prefix + "owner", 1);
    params.Set(prefix + "attr", video ? 0 : rm::NVOS32_ATTR_LOCATION_PCI << 25);
    params.Set(prefix + "size", bytes);
  };
  if (route == Route::kAlloc || route == Route::kLongAlloc) {
    Message message = Message::Alloc(abi, client, kDevice, handle,
                                     video ? rm::NV01_MEMORY_LOCAL_USER : rm::NV01_MEMORY_SYSTEM,
                                     route == Route::kLongAlloc);
    describe(message.params(), "");
    return message;
  }
  if (route == Route::kAllocMemory) {
    Message message = Message::Escape(abi, rm::NV_ESC_RM_ALLOC_MEMORY);
    rm::Params argument = message.argument();
    argument.Set("params.hRoot", client);
    argument.Set("params.hObjectParent", kDevice);
    argument.Set("params.hObjectNew", handle);
    argument.Set("params.hClass", video ? rm::NV01_MEMORY_LOCAL_USER : rm::NV01_MEMORY_SYSTEM);
    argument.Set("params.flags", 1U << 30);  // NVOS02_FLAGS_MAPPING_NO_MAP.
    argument.Set("params.limit", bytes - 1);
    argument.Set("fd", UINT32_MAX);
    return message;
  }
  const std::string prefix = route == Route::kHeap ? "data.AllocSize." : "data.AllocSizeRange.";
  Message message = Message::Escape(abi, rm::NV_ESC_RM_VID_HEAP_CONTROL);
  rm::Params argument = message.argument();
  argument.Set("hRoot", client);
  argument.Set("hObjectParent", kDevice);
  argument.Set("function", route == Route::kHeap ? rm::NVOS32_FUNCTION_ALLOC_SIZE
                                                 : rm::NVOS32_FUNCTION_ALLOC_SIZE_RANGE);
  argument.Set(prefix + "hMemory", handle);
  argument.Set(prefix + "flags", handle == 0 ? 0 : rm::NVOS32_ALLOC_FLAGS_MEMORY_HANDLE_PROVIDED);
  describe(argument, prefix);
  return message;
}

int64_t Program::Allocate(uint32_t handle, uint64_t bytes, bool video, Route route) const {
  Message message = Memory(handle, bytes, video, route);
  return Send(message);
}

int64_t Program::Make(uint32_t parent, uint32_t handle, uint32_t object_class) const {
  Message message = Alloc(parent, handle, object_class);
  return Send(message);
}

int64_t Program::Duplicate(uint32_t handle, uint32_t source_client, uint32_t source) const {
  Message message = Message::Escape(abi, rm::NV_ESC_RM_DUP_OBJECT);
  message.argument().Set("hClient", client);
  message.argument().Set("hParent", kDevice);
  message.argument().Set("hObject", handle);
  message.argument().Set("hClientSrc", source_client);
  message.argument().Set("hObjectSrc", source);
  return Send(message);
}

int64_t Program::Free(uint32_t handle) const {
  Message message = Message::Escape(abi, rm::NV_ESC_RM_FREE);
  message.argument().Set("hRoot", client);
  message.argument().Set("hObjectOld", handle);
  return Send(message);
}

std::optional<uint64_t> Program::MemoryInfo(uint32_t index) const {
  Message message = Control(kSubdevice, rm::NV2080_CTRL_CMD_FB_GET_INFO_V2);
  message.params().Set("fbInfoListSize", 1);
  message.params().Set("fbInfoList[].index", index);
  if (Send(message) != 0) return std::nullopt;
  return message.params().Get64("fbInfoList[].data") << 10;
}

void CallAtRandom(const Program& program, const Next& next) {
  const uint32_t step = next(64);
  if (step == 63) {
    program.session.Close(static_cast<int>(next(8)));
    return;
  }
  if (step >= 60) {
    program.session.Open({static_cast<rm::Node::Kind>(next(4)), next(4)});
    return;
  }
  Message message = SomeCall(program, next);
  for (uint32_t changes = next(2) * next(6); changes > 0 && !message.buffers.empty(); --changes) {
    ChangeAField(program, message, next(static_cast<uint32_t>(message.buffers.size())), next);
  }
  if (step >= 52) Damage(message, next);
  if (message.call->kind == rm::CallKind::kUvm) {
    const int file = program.session.Open({rm::Node::Kind::kUvm});
    message.Send(program.session, file);
    program.session.Close(file);
  } else if (step >= 48 && step < 54) {
    message.Send(program.session, static_cast<int>(next(8)));
  } else {
    program.Send(message);
  }
}

}  // namespace gpukit::broker
