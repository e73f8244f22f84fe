#include "hal/rm/sim/controls.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hal/pci.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/constants/thermal.h"
#include "hal/rm/sim/channels.h"
#include "hal/rm/sim/chip.h"
#include "hal/rm/sim/events.h"
#include "hal/rm/sim/exports.h"
#include "hal/rm/sim/numbers.h"
#include "hal/rm/sim/nvlink.h"
#include "hal/rm/sim/published.h"
#include "hal/rm/sim/shared_data.h"

namespace gpukit::rm::simulated {
namespace {

constexpr std::string_view kTitle = "Simulated by gpukit";

// The UUID in the format that the field `flags` asks for.
std::string UuidAsAsked(const SimGpu& gpu, Params& params) {
  const bool binary = (params.Get("flags") & NV2080_GPU_CMD_GPU_GET_GID_FLAGS_FORMAT_BINARY) != 0;
  return binary ? UuidBytes(gpu) : gpu.uuid + '\0';
}

void SetUuid(const SimGpu& gpu, Params& params, std::string_view field, std::string_view length) {
  const std::string uuid = UuidAsAsked(gpu, params);
  params.SetText(field, uuid);
  params.Set(length, uuid.size());
}

uint32_t BuildVersion(const std::string& version, Params& params) {
  const std::pair<char*, std::string_view> strings[] = {
      {static_cast<char*>(params.GetPointer("pDriverVersionBuffer")), version},
      {static_cast<char*>(params.GetPointer("pVersionBuffer")), version},
      {static_cast<char*>(params.GetPointer("pTitleBuffer")), kTitle},
  };
  const size_t needed = std::max(version.size(), kTitle.size()) + 1;
  if (std::ranges::any_of(strings, [](const auto& string) { return string.first == nullptr; })) {
    params.Set("sizeOfStrings", needed);
    return NV_OK;
  }
  if (params.Get("sizeOfStrings") < needed) return NV_ERR_INVALID_PARAM_STRUCT;
  for (const auto& [buffer, text] : strings) *std::ranges::copy(text, buffer).out = '\0';
  return NV_OK;
}

void ListIds(std::span<const SimGpu> gpus, Params& params, std::string_view field) {
  for (uint32_t i = 0; i < params.Count(field); ++i) {
    params.Set(field, i < gpus.size() ? gpus[i].gpu_id : NV0000_CTRL_GPU_INVALID_ID, i);
  }
}

// Every GPU is always attached, as in persistence mode, so only the ids are checked.
uint32_t CheckIds(const Machine& machine, Params& params) {
  if (params.Get("gpuIds") == NV0000_CTRL_GPU_ATTACH_ALL_PROBED_IDS) return NV_OK;
  for (uint32_t i = 0; i < params.Count("gpuIds"); ++i) {
    const uint32_t id = params.Get("gpuIds", i);
    if (id == NV0000_CTRL_GPU_INVALID_ID) break;
    if (!machine.GpuWith(&SimGpu::gpu_id, id)) return NV_ERR_INVALID_ARGUMENT;
  }
  return NV_OK;
}

uint32_t FindByUuid(std::span<const SimGpu> gpus, Params& params) {
  const std::span<const uint8_t> wanted = params.Bytes("gpuUuid");
  for (const SimGpu& gpu : gpus) {
    const std::string uuid = UuidAsAsked(gpu, params);
    if (!std::string(wanted.begin(), wanted.end()).starts_with(uuid)) continue;
    params.Set("gpuId", gpu.gpu_id);
    params.Set("deviceInstance", gpu.device_instance);
    params.Set("subdeviceInstance", 0);
    return NV_OK;
  }
  return NV_ERR_OBJECT_NOT_FOUND;
}

// Unset, here and below, if the simulator has no answer of its own.
using Answer = std::optional<uint32_t>;

// The controls of a client that name one GPU in the field `gpuId`.
Answer AboutGpu(const Machine& machine, uint32_t control, Params& params) {
  if (!params.Has("gpuId")) return std::nullopt;
  const std::optional<uint32_t> index = machine.GpuWith(&SimGpu::gpu_id, params.Get("gpuId"));
  if (!index) return NV_ERR_INVALID_ARGUMENT;
  const SimGpu& gpu = machine.profile().gpus[*index];
  switch (control) {
    case NV0000_CTRL_CMD_GPU_GET_ID_INFO:
    case NV0000_CTRL_CMD_GPU_GET_ID_INFO_V2:
      params.Set("gpuFlags", 0);
      params.Set("deviceInstance", gpu.device_instance);
      params.Set("subDeviceInstance", 0);
      params.Set("sliStatus", 0);
      params.Set("boardId", gpu.gpu_id);
      params.Set("gpuInstance", gpu.device_instance);
      params.Set("numaId", UINT32_MAX);
      return NV_OK;
    case NV0000_CTRL_CMD_GPU_GET_PCI_INFO:
      params.Set("domain", gpu.pci_domain);
      params.Set("bus", gpu.pci_bus);
      params.Set("slot", gpu.pci_slot);
      return NV_OK;
    case NV0000_CTRL_CMD_GPU_GET_UUID_FROM_GPU_ID:
      SetUuid(gpu, params, "gpuUuid", "uuidStrLen");
      return NV_OK;
    case NV0000_CTRL_CMD_GPU_QUERY_DRAIN_STATE:
      params.Set("drainState", 0);
      params.Set("flags", 0);
      return NV_OK;
    case NV0000_CTRL_CMD_GPU_ASYNC_ATTACH_ID:
    case NV0000_CTRL_CMD_GPU_WAIT_ATTACH_ID:
      return NV_OK;
    default:
      return std::nullopt;
  }
}

// The machine has no NVSwitch, no SLI and no feature that is off by default.
Answer OfSystem(std::string_view control, Params& params) {
  if (control == "NV0000_CTRL_CMD_SYSTEM_GET_FABRIC_STATUS") {
    params.Set("fabricStatus", 1);  // NV0000_CTRL_GET_SYSTEM_FABRIC_STATUS_SKIP
  } else if (control == "NV0000_CTRL_CMD_SYNC_GPU_BOOST_GROUP_INFO") {
    params.Set("groupCount", 0);
  } else if (control == "NV0000_CTRL_CMD_GPU_GET_MEMOP_ENABLE") {
    params.Set("enableMask", 0);
  } else if (control == "NV0000_CTRL_CMD_SYSTEM_GET_FEATURES") {
    params.Set("featuresMask", 0);
  } else {
    return std::nullopt;
  }
  return NV_OK;
}

Answer OfClient(Machine& machine, Client& client, uint32_t control, Params& params) {
  const std::span<const SimGpu> gpus = machine.profile().gpus;
  const std::string& version = machine.profile().driver_version;
  switch (control) {
    case NV0000_CTRL_CMD_SYSTEM_GET_BUILD_VERSION:
      return BuildVersion(version, params);
    case NV0000_CTRL_CMD_SYSTEM_GET_BUILD_VERSION_V2:
      params.SetText("driverVersionBuffer", version);
      params.SetText("versionBuffer", version);
      params.SetText("titleBuffer", kTitle);
      return NV_OK;
    case NV0000_CTRL_CMD_GPU_GET_PROBED_IDS:
      std::memset(params.data(), 0, params.layout()->size);
      ListIds({}, params, "excludedGpuIds");
      [[fallthrough]];
    case NV0000_CTRL_CMD_GPU_GET_ATTACHED_IDS:
      ListIds(gpus, params, "gpuIds");
      return NV_OK;
    case NV0000_CTRL_CMD_GPU_ATTACH_IDS:
    case NV0000_CTRL_CMD_GPU_DETACH_IDS:
      return CheckIds(machine, params);
    case NV0000_CTRL_CMD_GPU_GET_DEVICE_IDS: {
      uint32_t mask = 0;
      for (const SimGpu& gpu : gpus) mask |= 1U << gpu.device_instance;
      params.Set("deviceIds", mask);
      return NV_OK;
    }
    case NV0000_CTRL_CMD_GPU_GET_ACTIVE_DEVICE_IDS:
      params.Set("numDevices", gpus.size());
      for (uint32_t i = 0; i < gpus.size(); ++i) {
        params.Set("devices[].gpuId", gpus[i].gpu_id, i);
        params.Set("devices[].gpuInstanceId", UINT32_MAX, i);
        params.Set("devices[].computeInstanceId", UINT32_MAX, i);
      }
      return NV_OK;
    case NV0000_CTRL_CMD_GPU_GET_UUID_INFO:
      return FindByUuid(gpus, params);
    case NV0000_CTRL_CMD_CLIENT_GET_ADDR_SPACE_TYPE: {
      const Object* object = client.Find(params.Get("hObject"));
      if (object == nullptr || !object->memory) return NV_ERR_INVALID_OBJECT_HANDLE;
      constexpr uint32_t kSystem = 1, kVideo = 2, kRegisters = 3;
      const bool registers = object->memory->kind() == Memory::Kind::kRegisters;
      params.Set("addrSpaceType",
                 registers ? kRegisters : (object->memory->video() ? kVideo : kSystem));
      return NV_OK;
    }
    case NV0000_CTRL_CMD_CLIENT_SET_INHERITED_SHARE_POLICY:
      return Machine::SetShare(client, client.handle, params);
    case NV0000_CTRL_CMD_CLIENT_SHARE_OBJECT:
      return Machine::SetShare(client, params.Get("hObject"), params);
    default:
      return AboutGpu(machine, control, params);
  }
}

// Answers a list of NVXXXX_CTRL_XXX_INFO, which is in the parameters or behind a pointer.
template <typename Lookup>
Answer FillList(Params& params, const std::string& list, Lookup lookup) {
  struct Entry {
    uint32_t index;
    uint32_t data;
  };
  const uint32_t count = params.Get(list + "Size");
  const bool inside = !params.Has(list);
  auto* entries = inside ? params.Bytes(list + "[].index").data()
                         : static_cast<uint8_t*>(params.GetPointer(list));
  if (count == 0 || entries == nullptr || (inside && count > params.Count(list + "[].index"))) {
    return NV_ERR_INVALID_ARGUMENT;
  }
  std::vector<Entry> answers(count);
  std::memcpy(answers.data(), entries, count * sizeof(Entry));
  for (Entry& entry : answers) {
    const std::optional<uint64_t> value = lookup(entry.index);
    if (!value) return std::nullopt;
    entry.data = static_cast<uint32_t>(*value);
  }
  std::memcpy(entries, answers.data(), count * sizeof(Entry));
  return NV_OK;
}

std::optional<uint64_t> MemoryInfo(const Machine& machine, uint32_t gpu, uint32_t index) {
  switch (index) {
    case NV2080_CTRL_FB_INFO_INDEX_RAM_SIZE:
    case NV2080_CTRL_FB_INFO_INDEX_TOTAL_RAM_SIZE:
    case NV2080_CTRL_FB_INFO_INDEX_USABLE_RAM_SIZE:
      return machine.profile().gpus[gpu].memory_bytes >> 10;
    case NV2080_CTRL_FB_INFO_INDEX_HEAP_SIZE:
    case NV2080_CTRL_FB_INFO_INDEX_MAPPABLE_HEAP_SIZE:
      return machine.HeapBytes(gpu) >> 10;
    case NV2080_CTRL_FB_INFO_INDEX_HEAP_FREE:
    case NV2080_CTRL_FB_INFO_INDEX_LARGEST_FREE_REGION_SIZE_KB:
      return machine.FreeBytes(gpu) >> 10;
    case 0x10:  // FB_TAX_SIZE_KB
    case 0x15:  // VISTA_RESERVED_HEAP_SIZE
    case 0x18:  // FB_IS_BROKEN
    case 0x27:  // HEAP_OFFLINE_SIZE
    case 0x33:  // PROTECTED_MEM_SIZE_TOTAL_KB
    case 0x34:  // PROTECTED_MEM_SIZE_FREE_KB
    case 0x36:  // IS_ZERO_FB
      return 0;
    case 0x3b:            // NUMA_NODE_ID
      return UINT32_MAX;  // NV0000_CTRL_NO_NUMA_NODE
    default:
      return MemorySystemInfo(index);
  }
}

std::optional<uint64_t> BusInfo(const SimGpu& gpu, uint32_t index) {
  const uint64_t link = (gpu.pcie_width << 4) | gpu.pcie_generation;
  switch (index) {
    case NV2080_CTRL_BUS_INFO_INDEX_TYPE:
      return NV2080_CTRL_BUS_INFO_TYPE_PCI_EXPRESS;
    case NV2080_CTRL_BUS_INFO_INDEX_PCIE_GPU_LINK_CAPS:
    case 0x04:  // PCIE_ROOT_LINK_CAPS and PCIE_DOWNSTREAM_LINK_CAPS: the slot is as good as the
                // GPU.
    case 0x06:
      return link;
    case NV2080_CTRL_BUS_INFO_INDEX_PCIE_GPU_LINK_CTRL_STATUS:
      return link << 16;
    case NV2080_CTRL_BUS_INFO_INDEX_BUS_NUMBER:
      return gpu.pci_bus;
    case NV2080_CTRL_BUS_INFO_INDEX_DEVICE_NUMBER:
      return gpu.pci_slot;
    case NV2080_CTRL_BUS_INFO_INDEX_DOMAIN_NUMBER:
      return gpu.pci_domain;
    case 0x02:  // CAPS: it needs no flush, and is not integrated.
      return 0;
    case 0x0b:  // COHERENT_DMA_FLAGS and NONCOHERENT_DMA_FLAGS: both kinds of DMA work.
    case 0x0c:
      return 0x5;
    case 0x2d:  // PCIE_GEN_INFO: the link's best, its present and the GPU's best, counted from 0.
      return (gpu.pcie_generation - 1) * 0x111000;
    default:
      return std::nullopt;
  }
}

// The features of NV2080_CTRL_GPU_INFO_INDEX_*, of which the simulated GPU has none.
std::optional<uint64_t> FeatureInfo(uint32_t index) {
  if (index == 0x11) return 0;  // Has no name. So on an RTX 3060: kayfabe's kf-abi/src/gpuinfo.rs.
  if (index == 0x26) return UINT32_MAX;  // IBMNPU_RELAXED_ORDERING_UNSUPPORTED
  constexpr uint32_t kFeatures[] = {0x22, 0x25, 0x27, 0x28, 0x29, 0x2a, 0x2d, 0x30, 0x34, 0x35,
                                    0x36, 0x37, 0x3a, 0x3b, 0x3c, 0x3d, 0x3f, 0x41, 0x42, 0x44};
  if (std::ranges::find(kFeatures, index) == std::end(kFeatures)) return std::nullopt;
  return 0;
}

bool UsesGpu(const Client& client, uint32_t gpu) {
  return std::ranges::any_of(client.objects, [&](const auto& entry) {
    return entry.second.class_id == NV20_SUBDEVICE_0 && entry.second.gpu == gpu;
  });
}

// gpuGetProcWithObject. A foreign process counts as having a compute object.
uint32_t ListProcesses(const Machine& machine, uint32_t gpu, Params& params) {
  const uint32_t type = params.Get("idType");
  if (type > 1) return NV_ERR_INVALID_ARGUMENT;
  const uint32_t class_id = type == 0 ? params.Get("id") : 0;
  const bool compute = (class_id & 0xff) == 0xc0;
  std::set<uint32_t> seen;
  for (const auto& [handle, client] : machine.clients()) {
    const bool computes = client.foreign() || std::ranges::any_of(client.objects, [&](auto& entry) {
                            return IsCompute(entry.second.class_id) && entry.second.gpu == gpu;
                          });
    if (class_id != NV20_SUBDEVICE_0 && !(compute && computes)) continue;
    if (!UsesGpu(client, gpu) || seen.size() == params.Count("pidTbl")) continue;
    if (seen.insert(client.pid).second) params.Set("pidTbl", client.pid, seen.size() - 1);
  }
  params.Set("pidTblCount", seen.size());
  return NV_OK;
}

// subdeviceCtrlCmdGpuGetPidInfo and _gpuCollectMemInfo.
uint32_t DescribeProcesses(const Machine& machine, uint32_t gpu, Params& params) {
  const uint32_t count = params.Get("pidInfoListCount");
  if (count == 0 || count > params.Count("pidInfoList[].pid")) return NV_ERR_INVALID_ARGUMENT;
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t pid = params.Get("pidInfoList[].pid", i);
    uint64_t alone = 0, owned = 0, duplicated = 0;
    for (const auto& [handle, client] : machine.clients()) {
      if (client.pid != pid) continue;
      for (const auto& [name, object] : client.objects) {
        if (!object.memory || !object.memory->video() || object.gpu != gpu) continue;
        uint64_t& shared = object.duplicate ? duplicated : owned;
        (object.memory.use_count() == 1 ? alone : shared) += object.memory->size();
      }
    }
    params.Set("pidInfoList[].smcSubscription.computeInstanceId", UINT32_MAX, i);
    params.Set("pidInfoList[].smcSubscription.gpuInstanceId", UINT32_MAX, i);
    const bool known = params.Get("pidInfoList[].index", i) == 0;
    params.Set("pidInfoList[].result", known ? NV_OK : NV_ERR_INVALID_ARGUMENT, i);
    if (!known) continue;
    params.Set("pidInfoList[].data.vidMemUsage.memPrivate", alone, i);
    params.Set("pidInfoList[].data.vidMemUsage.memSharedOwned", owned, i);
    params.Set("pidInfoList[].data.vidMemUsage.memSharedDuped", duplicated, i);
  }
  return NV_OK;
}

// Sensor N measures target N: the GPU, then its memory.
uint32_t Execute(const SimGpu& gpu, thermal::Instruction& instruction) {
  const uint32_t sensors = gpu.memory_temperature_celsius ? 2 : 1;
  auto& operands = instruction.operands;
  const uint32_t index = operands[0];
  switch (instruction.opcode) {
    case thermal::kTargetsAvailable:
    case thermal::kSensorsAvailable:
      operands[0] = sensors;
      return NV_OK;
    case thermal::kTargetType:
      operands[1] = index == 0 ? thermal::kTargetGpu : thermal::kTargetMemory;
      break;
    case thermal::kSensorTarget:
      operands[1] = index;
      break;
    case thermal::kSensorReading:
      operands[1] =
          index == 0 ? gpu.temperature_celsius : gpu.memory_temperature_celsius.value_or(0);
      break;
    default:
      return NV_ERR_NOT_SUPPORTED;
  }
  return index < sensors ? NV_OK : NV_ERR_INVALID_ARGUMENT;
}

uint32_t RunThermalProgram(const SimGpu& gpu, std::span<uint8_t> bytes) {
  thermal::Program program;
  if (bytes.size() != sizeof(program)) return NV_ERR_INVALID_ARGUMENT;
  std::memcpy(&program, bytes.data(), sizeof(program));
  if (program.count > program.instructions.size()) return NV_ERR_INVALID_ARGUMENT;
  uint32_t status = NV_OK;
  program.successful = 0;
  for (thermal::Instruction& instruction : std::span(program.instructions).first(program.count)) {
    instruction.executed = status == NV_OK ? 1 : 0;
    if (status != NV_OK) continue;
    instruction.result = Execute(gpu, instruction);
    if (instruction.result == NV_OK) ++program.successful;
    if ((program.flags & thermal::kIgnoreFailures) == 0) status = instruction.result;
  }
  std::memcpy(bytes.data(), &program, sizeof(program));
  return status;
}

Answer OfGpu(const Machine& machine, uint32_t index, uint32_t control, Params& params) {
  const SimGpu& gpu = machine.profile().gpus[index];
  switch (control) {
    // Zeros say: no display heads, not virtualised, no brand, persistence mode, shared compute.
    case NV0073_CTRL_CMD_SYSTEM_GET_NUM_HEADS:
    case NV0080_CTRL_CMD_GPU_GET_VIRTUALIZATION_MODE:
    case NV0080_CTRL_CMD_GPU_GET_VGX_CAPS:
    case NV0080_CTRL_CMD_GPU_GET_BRAND_CAPS:
    case NV0080_CTRL_CMD_GPU_QUERY_SW_STATE_PERSISTENCE:
    case NV2080_CTRL_CMD_GPU_QUERY_COMPUTE_MODE_RULES:
      std::memset(params.data(), 0, params.layout()->size);
      return NV_OK;
    case NV0080_CTRL_CMD_GPU_GET_NUM_SUBDEVICES:
      params.Set("numSubDevices", 1);
      return NV_OK;
    case NV2080_CTRL_CMD_TIMER_GET_GPU_CPU_TIME_CORRELATION_INFO:
      // Both clocks stand at 0, so that two runs give the same trace.
      for (uint32_t i = 0; i < params.Count("samples[].cpuTime"); ++i) {
        params.Set("samples[].cpuTime", 0, i);
        params.Set("samples[].gpuTime", 0, i);
      }
      return NV_OK;
    case NV2080_CTRL_CMD_GPU_GET_ID:
      params.Set("gpuId", gpu.gpu_id);
      return NV_OK;
    case NV2080_CTRL_CMD_GPU_GET_NAME_STRING:
      if (params.Get("gpuNameStringFlags") != 0) return std::nullopt;  // Only ASCII.
      params.SetText("gpuNameString.ascii", gpu.name);
      return NV_OK;
    case NV2080_CTRL_CMD_GPU_GET_GID_INFO:
      SetUuid(gpu, params, "data", "length");
      return NV_OK;
    case NV2080_CTRL_CMD_MC_GET_ARCH_INFO:
      std::memset(params.data(), 0, params.layout()->size);
      params.Set("architecture", gpu.architecture);
      params.Set("implementation", gpu.implementation);
      return NV_OK;
    case NV2080_CTRL_CMD_BUS_GET_PCI_INFO:
      std::memset(params.data(), 0, params.layout()->size);
      params.Set("pciDeviceId", (gpu.pci_device_id << 16) | kNvidiaVendorId);
      params.Set("pciExtDeviceId", gpu.pci_device_id);
      return NV_OK;
    case NV2080_CTRL_CMD_GPU_GET_INFO_V2:
      return FillList(params, "gpuInfoList", FeatureInfo);
    case NV2080_CTRL_CMD_FB_GET_INFO:
    case NV2080_CTRL_CMD_FB_GET_INFO_V2:
      return FillList(params, "fbInfoList",
                      [&](uint32_t i) { return MemoryInfo(machine, index, i); });
    case NV2080_CTRL_CMD_BUS_GET_INFO:
    case NV2080_CTRL_CMD_BUS_GET_INFO_V2:
      return FillList(params, "busInfoList", [&](uint32_t i) { return BusInfo(gpu, i); });
    case NV2080_CTRL_CMD_GPU_GET_PIDS:
      return ListProcesses(machine, index, params);
    case NV2080_CTRL_CMD_GPU_GET_PID_INFO:
      return DescribeProcesses(machine, index, params);
    default:
      return std::nullopt;
  }
}

Answer OfGpuObject(Machine& machine, Client& client, Object& object, const Call& call,
                   Params& params) {
  const SimGpu& gpu = machine.profile().gpus[*object.gpu];
  if (call.name == "NV2080_CTRL_CMD_EVENT_SET_NOTIFICATION") {
    return SetNotification(machine, object, params);
  }
  if (call.name == "NV00DE_CTRL_CMD_REQUEST_DATA_POLL") return PollSharedData(machine, object);
  if (call.name.starts_with("NV2080_CTRL_CMD_GR_GET_INFO")) {
    return FillList(params, "grInfoList", [&](uint32_t i) { return GraphicsInfo(gpu, i); });
  }
  Answer answer = OfGpu(machine, *object.gpu, call.number, params);
  if (!answer) answer = DescribeChip(gpu, call.name, params);
  return answer ? answer : ControlChannels(machine, client, object, call.name, params);
}

// The reply to the very same request, or else the first of its size, or else a published one.
uint32_t PlayBack(std::span<const RecordedReply> replies, uint32_t control,
                  std::span<uint8_t> bytes) {
  const RecordedReply* best = nullptr;
  for (const RecordedReply& reply : replies) {
    if (reply.control != control || reply.bytes.size() != bytes.size()) continue;
    const bool same = std::ranges::equal(reply.request, bytes);
    if (same || best == nullptr) best = &reply;
    if (same) break;
  }
  if (best == nullptr) return AnswerAsPublished(control, bytes);
  std::ranges::copy(best->bytes, bytes.begin());
  return best->status;
}

bool Takes(const Object& object, uint32_t control) {
  const uint32_t wanted = ControlClass(control);
  if (object.class_id == NV01_ROOT_CLIENT) return wanted == NV01_ROOT;
  if (IsChannel(object.class_id)) return (wanted & 0xff) == 0x6f;  // And of every older class.
  // BinaryApi passes on whatever it is given.
  return object.class_id == wanted || object.class_id == NV2081_BINAPI;
}

}  // namespace

uint32_t Control(Machine& machine, Client& client, uint32_t handle, uint32_t control, void* data,
                 uint32_t size) {
  // _rmapiRmControl.
  const Call* call = machine.abi().Find(CallKind::kControl, control);
  const Layout* layout = call == nullptr ? nullptr : call->params;
  if ((data == nullptr) != (size == 0)) return NV_ERR_INVALID_ARGUMENT;
  if (call != nullptr && !call->flat && size != (layout == nullptr ? 0 : layout->size)) {
    return NV_ERR_INVALID_ARGUMENT;
  }
  Object* object = client.Find(handle);
  if (object == nullptr) return NV_ERR_OBJECT_NOT_FOUND;
  if (call == nullptr || !Takes(*object, control)) return NV_ERR_NOT_SUPPORTED;

  const std::span<uint8_t> bytes(static_cast<uint8_t*>(data), size);
  if (object->gpu && (control == NV2080_CTRL_CMD_THERMAL_SYSTEM_EXECUTE_V2 ||
                      control == NV2080_CTRL_CMD_THERMAL_SYSTEM_EXECUTE_V2_PHYSICAL)) {
    return RunThermalProgram(machine.profile().gpus[*object->gpu], bytes);
  }
  if (!call->flat) {
    Params params(layout, data);
    if (const uint32_t status = machine.CheckReferences(client, params); status != NV_OK) {
      return status;
    }
    Answer answer = object->gpu ? OfGpuObject(machine, client, *object, *call, params)
                                : OfSystem(call->name, params);
    if (!answer) answer = ControlLinks(machine, client, *object, call->name, params);
    if (!answer) answer = ControlExports(machine, client, call->name, params);
    if (!answer && !object->gpu) answer = OfClient(machine, client, control, params);
    if (answer) return params.ok() ? *answer : NV_ERR_NOT_SUPPORTED;
    // Another machine's handles, addresses and ids mean nothing here.
    const auto is_local = [](const Field& field) { return field.role != Role::kBounded; };
    if (layout != nullptr && std::ranges::any_of(layout->special, is_local))
      return NV_ERR_NOT_SUPPORTED;
  }
  return PlayBack(machine.profile().replies, control, bytes);
}

}  // namespace gpukit::rm::simulated
