#include "broker/engine/test_mapper.h"

#include <cstdlib>
#include <string>

#include "hal/rm/constants/constants.h"

namespace gpukit::broker {
namespace {

constexpr uint32_t kSpace = 0x5c000003;

Message Call(const rm::Abi& abi, rm::CallKind kind, uint32_t number, Mapper::Fields fields) {
  Message message(*abi.Find(kind, number));
  for (const auto& [name, value] : fields) message.argument().Set(name, value);
  return message;
}

}  // namespace

Mapper::Mapper(const Program& its_program, const rm::GpuInfo& its_gpu)
    : program(its_program), gpu(its_gpu), uvm_file(program.session.Open({rm::Node::Kind::kUvm})) {
  Message space = program.Alloc(Program::kDevice, kSpace, rm::FERMI_VASPACE_A);
  space.params().Set("flags", 0x48);  // Owned by UVM, with page faults.
  if (program.Send(space) != 0 || Uvm(rm::UVM_INITIALIZE, {}) != 0 ||
      Uvm(rm::UVM_REGISTER_GPU, {{"rmCtrlFd", UINT32_MAX}}) != 0 ||
      Uvm(rm::UVM_REGISTER_GPU_VASPACE, {{"rmCtrlFd", program.control_file},
                                         {"hClient", program.client},
                                         {"hVaSpace", kSpace}}) != 0) {
    std::abort();
  }
}

int64_t Mapper::Uvm(uint32_t number, Fields fields) const {
  Message message = Call(program.abi, rm::CallKind::kUvm, number, fields);
  std::string digits = gpu.uuid.substr(4);
  std::erase(digits, '-');
  for (const rm::Field& field : message.call->params->special) {
    for (size_t i = 0; field.role == rm::Role::kGpuUuid && i < 16; ++i) {
      message.buffers[0].bytes[field.offset + i] =
          static_cast<uint8_t>(std::stoi(digits.substr(2 * i, 2), nullptr, 16));
    }
  }
  return message.Send(program.session, uvm_file, program.pid, program.user);
}

int64_t Mapper::MapExternal(uint32_t memory, uint64_t base, uint64_t length) const {
  return Uvm(rm::UVM_MAP_EXTERNAL_ALLOCATION, {{"base", base},
                                               {"length", length},
                                               {"gpuAttributesCount", 1},
                                               {"perGpuAttributes[].gpuMappingType", 1},
                                               {"rmCtrlFd", program.control_file},
                                               {"hClient", program.client},
                                               {"hMemory", memory}});
}

int64_t Mapper::Map(int slot, uint32_t memory, uint64_t length, bool video) {
  const int file =
      program.session.Open(video ? rm::Node{rm::Node::Kind::kGpu, gpu.minor} : rm::Node{});
  Message arm = Call(program.abi, rm::CallKind::kEscape, rm::NV_ESC_RM_MAP_MEMORY,
                     {{"params.hClient", program.client},
                      {"params.hDevice", Program::kDevice},
                      {"params.hMemory", memory},
                      {"params.length", length},
                      {"fd", file}});
  int64_t status = program.Send(arm);
  last_address = arm.argument().Get64("params.pLinearAddress");
  mappings.erase(slot);
  if (status == 0) status = program.session.Map(file, program.pid, 0, length, mappings[slot]);
  program.session.Close(file);
  return status;
}

int Mapper::MapUvm(int slot, uint64_t base, uint64_t length) {
  mappings.erase(slot);
  return program.session.Map(uvm_file, program.pid, base, length, mappings[slot]);
}

int64_t Mapper::Unmap(uint32_t memory, uint64_t address) const {
  Message call = Call(program.abi, rm::CallKind::kEscape, rm::NV_ESC_RM_UNMAP_MEMORY,
                      {{"hClient", program.client},
                       {"hDevice", Program::kDevice},
                       {"hMemory", memory},
                       {"pLinearAddress", address}});
  return program.Send(call);
}

Message Mapper::PinCall(uint32_t handle, uint64_t address, uint64_t length) const {
  constexpr uint32_t kFlags = (1 << 4) | (1 << 12) | (1 << 30);  // Scattered, cached, not mapped.
  return Call(program.abi, rm::CallKind::kEscape, rm::NV_ESC_RM_ALLOC_MEMORY,
              {{"params.hRoot", program.client},
               {"params.hObjectParent", Program::kDevice},
               {"params.hObjectNew", handle},
               {"params.hClass", rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR},
               {"params.flags", kFlags},
               {"params.pMemory", address},
               {"params.limit", length - 1},
               {"fd", UINT32_MAX}});
}

int64_t Mapper::Pin(uint32_t handle, std::shared_ptr<const GuestPages> pages) const {
  Message call = PinCall(handle, kBase, pages->size());
  call.pages = std::move(pages);
  return program.Send(call);
}

void Mapper::StepAtRandom(const std::function<uint32_t(uint32_t)>& next) {
  const uint32_t handle = 1 + next(4);
  const bool video = handle % 2 == 0;
  const int slot = static_cast<int>(next(3));
  const uint64_t base = kBase + 2 * kMiB * next(4);
  const uint64_t length = 2 * kMiB * (1 + next(2));
  switch (next(14)) {
    case 0:
    case 1:
      program.Allocate(handle, length, video);
      break;
    case 2:
      program.Free(handle);
      break;
    case 3:
      program.Duplicate(1 + next(4), program.client, handle);
      break;
    case 4:
      Map(slot, handle, length, video);
      break;
    case 5:
      mappings.erase(slot);
      break;
    case 6:
      Unmap(handle, last_address);
      break;
    case 7:
      Pin(handle, std::make_shared<HeapPages>(length));
      break;
    case 8:
      Uvm(next(4) == 0 ? rm::UVM_ALLOC_SEMAPHORE_POOL : rm::UVM_CREATE_EXTERNAL_RANGE,
          {{"base", base}, {"length", length}});
      break;
    case 9:
    case 10:
      MapExternal(handle, base, length);
      break;
    case 11:
      Uvm(next(2) == 0 ? rm::UVM_FREE : rm::UVM_UNMAP_EXTERNAL,
          {{"base", base}, {"length", length}});
      break;
    case 12:
      MapUvm(slot, base, length);
      break;
    default:
      program.MemoryInfo(rm::NV2080_CTRL_FB_INFO_INDEX_HEAP_FREE);  // Which sweeps.
  }
}

}  // namespace gpukit::broker
