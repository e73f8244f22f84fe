#include "hal/rm/sim/chip.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "hal/rm/sim/numbers.h"

namespace gpukit::rm::simulated {
namespace {

// The shape of a whole AD102, which every chip has here.
constexpr uint32_t kGpcs = 12;
constexpr uint32_t kTpcsPerGpc = 6;
constexpr uint32_t kSmsPerTpc = 2;
constexpr uint32_t kTpcs = kGpcs * kTpcsPerGpc;
constexpr uint32_t kSms = kTpcs * kSmsPerTpc;
constexpr uint32_t kPartitions = 6;

// The newest class of each kind. A chip also has the older doorbells and channels.
struct Chip {
  uint32_t architecture;
  std::string_view name;
  uint32_t sm_version, warps;
  uint32_t usermode, channel, copy, compute;
};
constexpr Chip kChips[] = {
    {0x170, "GA102", 0x806, 48, AMPERE_USERMODE_A, AMPERE_CHANNEL_GPFIFO_A, AMPERE_DMA_COPY_B,
     AMPERE_COMPUTE_B},
    {0x180, "GH100", 0x900, 64, HOPPER_USERMODE_A, HOPPER_CHANNEL_GPFIFO_A, HOPPER_DMA_COPY_A,
     HOPPER_COMPUTE_A},
    {0x190, "AD102", 0x809, 48, AMPERE_USERMODE_A, AMPERE_CHANNEL_GPFIFO_A, AMPERE_DMA_COPY_B,
     ADA_COMPUTE_A},
    {0x1a0, "GB100", 0xa00, 64, BLACKWELL_USERMODE_A, BLACKWELL_CHANNEL_GPFIFO_A,
     BLACKWELL_DMA_COPY_A, BLACKWELL_COMPUTE_A},
    {0x1b0, "GB202", 0xa04, 48, BLACKWELL_USERMODE_A, BLACKWELL_CHANNEL_GPFIFO_B,
     BLACKWELL_DMA_COPY_B, BLACKWELL_COMPUTE_B},
};

// Null for one without channels.
const Chip* ChipOf(const SimGpu& gpu) {
  const Chip* chip = std::ranges::find(kChips, gpu.architecture, &Chip::architecture);
  const bool ga100 = gpu.architecture == 0x170 && gpu.implementation == 0;
  return chip == std::end(kChips) || ga100 ? nullptr : chip;
}

// Those of g_gpu_class_list.c that are simulated.
std::vector<uint32_t> Classes(const SimGpu& gpu) {
  std::vector<uint32_t> classes = {
      NV01_MEMORY_LOCAL_USER, NV01_MEMORY_VIRTUAL, NV04_DISPLAY_COMMON,   NV50_MEMORY_VIRTUAL,
      FERMI_CONTEXT_SHARE_A,  FERMI_VASPACE_A,     KEPLER_CHANNEL_GROUP_A};
  if (!gpu.nvlinks.empty()) {
    classes.insert(classes.end(), {NV50_P2P, NV_MEMORY_FABRIC, NV_MEMORY_MULTICAST_FABRIC});
  }
  const Chip* chip = ChipOf(gpu);
  if (chip == nullptr) return classes;
  for (const uint32_t id :
       {VOLTA_USERMODE_A, VOLTA_CHANNEL_GPFIFO_A, TURING_USERMODE_A, TURING_CHANNEL_GPFIFO_A,
        AMPERE_USERMODE_A, AMPERE_CHANNEL_GPFIFO_A, HOPPER_USERMODE_A, HOPPER_CHANNEL_GPFIFO_A,
        BLACKWELL_USERMODE_A, BLACKWELL_CHANNEL_GPFIFO_A, BLACKWELL_CHANNEL_GPFIFO_B}) {
    if (id <= (IsChannel(id) ? chip->channel : chip->usermode)) classes.push_back(id);
  }
  classes.insert(classes.end(), {chip->copy, chip->compute});
  return classes;
}

std::vector<uint32_t> EngineTypes() {
  std::vector<uint32_t> engines = {NV2080_ENGINE_TYPE_GRAPHICS};
  for (uint32_t i = 0; i < kCopyEngines; ++i) engines.push_back(NV2080_ENGINE_TYPE_COPY0 + i);
  return engines;
}

// The list is in the parameters, or behind a pointer that may be null to ask for its length.
uint32_t List(const std::vector<uint32_t>& values, Params& params, std::string_view list,
              std::string_view count) {
  const bool inside = params.Count(list) > 1;
  void* to = inside ? params.Bytes(list).data() : params.GetPointer(list);
  if (to != nullptr && !inside && params.Get(count) < values.size()) {
    return NV_ERR_INVALID_PARAM_STRUCT;
  }
  if (to != nullptr) std::memcpy(to, values.data(), values.size() * sizeof(uint32_t));
  params.Set(count, values.size());
  return NV_OK;
}

void OrderMultiprocessors(Params& params) {
  std::memset(params.data(), 0, params.layout()->size);
  for (uint32_t sm = 0; sm < kSms; ++sm) {
    const uint32_t tpc = sm / kSmsPerTpc;
    params.Set("globalSmId[].gpcId", tpc % kGpcs, sm);
    params.Set("globalSmId[].virtualGpcId", tpc % kGpcs, sm);
    params.Set("globalSmId[].localTpcId", tpc / kGpcs, sm);
    params.Set("globalSmId[].localSmId", sm % kSmsPerTpc, sm);
    params.Set("globalSmId[].globalTpcId", tpc, sm);
  }
  params.Set("numSm", kSms);
  params.Set("numTpc", kTpcs);
}

// ctrl2080grmgr.h. No unit is switched off, so logical and physical numbers are the same.
uint32_t DescribeUnits(Params& params) {
  constexpr uint32_t kGpcCount = 1, kChipletGpcMap = 2, kTpcMask = 3;
  const uint32_t count = params.Get("numQueries");
  if (count > params.Count("queries[].status")) return NV_ERR_INVALID_ARGUMENT;
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t type = params.Get("queries[].queryType", i);
    const uint32_t gpc = params.Get("queries[].queryData.tpcMaskData.gpcId", i);
    uint32_t status = NV_OK;
    if (type == kGpcCount) {
      params.Set("queries[].queryData.gpcCountData.gpcCount", kGpcs, i);
    } else if (type != kChipletGpcMap && type != kTpcMask) {
      status = NV_ERR_NOT_SUPPORTED;
    } else if (gpc >= kGpcs) {
      status = NV_ERR_INVALID_ARGUMENT;
    } else if (type == kChipletGpcMap) {
      params.Set("queries[].queryData.chipletGpcMapData.chipletGpcMap", gpc, i);
    } else {
      params.Set("queries[].queryData.tpcMaskData.tpcMask", (1U << kTpcsPerGpc) - 1, i);
    }
    params.Set("queries[].status", status, i);
  }
  return NV_OK;
}

// The first byte of NV2080_CTRL_CE_CAPS_*.
uint8_t CopyCaps(uint32_t engine) {
  constexpr uint8_t kGraphics = 0x1, kShared = 0x2, kRead = 0x4, kWrite = 0x8, kSysmem = 0x20;
  constexpr uint8_t kPeer = 0x40;
  constexpr uint8_t kRoles[kCopyEngines] = {kGraphics | kShared, kGraphics | kShared, kRead,
                                            kWrite};
  return kRoles[engine] | kSysmem | kPeer;
}

uint32_t DescribeCopyEngines(Params& params) {
  constexpr size_t kTableSize = 2;
  const std::span<uint8_t> table = params.Bytes("capsTbl");
  std::ranges::fill(table, 0);
  if (params.Has("ceEngineType")) {
    if (!IsCopyEngine(params.Get("ceEngineType"))) return NV_ERR_NOT_SUPPORTED;
    table[0] = CopyCaps(params.Get("ceEngineType") - NV2080_ENGINE_TYPE_COPY0);
    return NV_OK;
  }
  for (uint32_t i = 0; i < kCopyEngines; ++i) table[i * kTableSize] = CopyCaps(i);
  params.Set("present", (1U << kCopyEngines) - 1);
  return NV_OK;
}

}  // namespace

bool HasClass(const SimGpu& gpu, uint32_t class_id) {
  return std::ranges::count(Classes(gpu), class_id) != 0;
}

uint32_t CopyClass(const SimGpu& gpu) { return ChipOf(gpu)->copy; }

// What does not follow from the shape is as on an RTX 3060, whose multiprocessor differs little
// from Ada's. The kayfabe project measured that: crates/kf-abi/src/grinfo.rs.
std::optional<uint64_t> GraphicsInfo(const SimGpu& gpu, uint32_t index) {
  const Chip* chip = ChipOf(gpu);
  if (chip == nullptr) return std::nullopt;
  struct Row {
    uint32_t index;
    uint32_t value;
  };
  const Row rows[] = {
      {0x00, 1},                 // MAXCLIPS
      {0x03, 512},               // BUFFER_ALIGNMENT
      {0x05, 16},                // VERTEX_CACHE_SIZE
      {0x07, kGpcs},             // SHADER_PIPE_COUNT
      {0x08, kSms},              // THREAD_STACK_SCALING_FACTOR
      {0x09, kTpcs},             // SHADER_PIPE_SUB_COUNT
      {0x0c, chip->sm_version},  // SM_VERSION
      {0x0d, chip->warps},       // MAX_WARPS_PER_SM
      {0x0e, 32},                // MAX_THREADS_PER_WARP
      {0x0f, 160},               // GEOM_GS_OBUF_ENTRIES
      {0x10, 160},               // GEOM_XBUF_ENTRIES
      {0x11, 32},                // FB_MEMORY_REQUEST_GRANULARITY
      {0x12, 32},                // HOST_MEMORY_REQUEST_GRANULARITY
      {0x14, kGpcs},             // LITTER_NUM_GPCS
      {0x15, kPartitions},       // LITTER_NUM_FBPS
      {0x16, 4},                 // LITTER_NUM_ZCULL_BANKS
      {0x17, kTpcsPerGpc},       // LITTER_NUM_TPC_PER_GPC
      {0x18, 1},                 // LITTER_NUM_MIN_FBPS
      {0x19, 8},                 // LITTER_NUM_MXBAR_FBP_PORTS
      {0x1a, 1},                 // TIMESLICE_ENABLED
      {0x1b, kPartitions},       // LITTER_NUM_FBPAS
      {0x1c, 3},                 // LITTER_NUM_PES_PER_GPC
      {0x1d, kSms * 128},        // GPU_CORE_COUNT
      {0x1e, 2},                 // LITTER_NUM_TPCS_PER_PES
      {0x1f, 8},                 // LITTER_NUM_MXBAR_HUB_PORTS
      {0x20, kSmsPerTpc},        // LITTER_NUM_SM_PER_TPC
      {0x21, 2},                 // LITTER_NUM_HSHUB_FBP_PORTS
      {0x22, kSms},              // RT_CORE_COUNT
      {0x23, kSms * 4},          // TENSOR_CORE_COUNT
      {0x24, 1},                 // LITTER_NUM_GRS
      {0x25, kPartitions * 2},   // LITTER_NUM_LTCS
      {0x26, 8},                 // LITTER_NUM_LTC_SLICES
      {0x27, 1},                 // LITTER_NUM_GPCMMU_PER_GPC
      {0x28, 2},                 // LITTER_NUM_LTC_PER_FBP
      {0x29, 2},                 // LITTER_NUM_ROP_PER_GPC
      {0x2a, 8},                 // FAMILY_MAX_TPC_PER_GPC
      {0x2b, 1},                 // LITTER_NUM_FBPA_PER_FBP
      {0x2c, 64},                // MAX_SUBCONTEXT_COUNT
      {0x2d, 2},                 // MAX_LEGACY_SUBCONTEXT_COUNT
      {0x2e, 64},                // MAX_PER_ENGINE_SUBCONTEXT_COUNT
      {0x32, 4},                 // LITTER_NUM_SLICES_PER_LTC
      {0x34, 15},                // GFX_CAPABILITIES
      {0x35, 1},                 // MAX_MIG_ENGINES
      {0x36, 7},                 // MAX_PARTITIONABLE_GPCS
      {0x37, 9},                 // LITTER_MIN_SUBCTX_PER_SMC_ENG
  };
  constexpr uint32_t kLastIndex = 0x3a;
  if (index > kLastIndex) return std::nullopt;
  const Row* row = std::ranges::find(rows, index, &Row::index);
  return row == std::end(rows) ? 0 : row->value;
}

std::optional<uint64_t> MemorySystemInfo(uint32_t index) {
  switch (index) {
    case 0x04:  // PARTITION_COUNT
    case 0x19:  // FBP_COUNT
      return kPartitions;
    case 0x0b:  // BUS_WIDTH
      return kPartitions * 64;
    case 0x0d:      // RAM_TYPE
      return 0x11;  // GDDR6
    case 0x17:      // RAM_LOCATION
      return 0;     // GPU_DEDICATED
    case 0x14:      // PARTITION_MASK
    case 0x1a:      // FBP_MASK
      return (1U << kPartitions) - 1;
    case 0x1b:  // L2CACHE_SIZE
      return 96 << 20;
    case 0x22:  // LTC_COUNT
      return kPartitions * 2;
    case 0x23:  // LTS_COUNT
      return kPartitions * 8;
    default:
      return std::nullopt;
  }
}

std::optional<uint32_t> DescribeChip(const SimGpu& gpu, std::string_view control, Params& params) {
  // All zeros: no optional capability, no workaround needed, no partition, and no simulation that
  // NVIDIA knows of.
  constexpr std::string_view kNothing[] = {
      "NV0080_CTRL_CMD_FB_GET_CAPS_V2",          "NV0080_CTRL_CMD_HOST_GET_CAPS_V2",
      "NV2080_CTRL_CMD_GPU_GET_SIMULATION_INFO", "NV2080_CTRL_CMD_GR_GET_CAPS_V2",
      "NV2080_CTRL_CMD_GSP_GET_FEATURES",        "NV2080_CTRL_CMD_BUS_GET_PCI_BAR_INFO",
  };
  // There is no cache, clock or watchdog for these to act on.
  constexpr std::string_view kWithoutEffect[] = {
      "NV0080_CTRL_CMD_PERF_CUDA_LIMIT_SET_CONTROL",
      "NV2080_CTRL_CMD_FB_FLUSH_GPU_CACHE",
      "NV2080_CTRL_CMD_GPU_ACQUIRE_COMPUTE_MODE_RESERVATION",
      "NV2080_CTRL_CMD_GPU_RELEASE_COMPUTE_MODE_RESERVATION",
      "NV2080_CTRL_CMD_MC_SERVICE_INTERRUPTS",
      "NV2080_CTRL_CMD_PERF_BOOST",
      "NV2080_CTRL_CMD_RC_RELEASE_WATCHDOG_REQUESTS",
      "NV2080_CTRL_CMD_RC_SOFT_DISABLE_WATCHDOG",
      "NV2080_CTRL_CMD_TIMER_SET_GR_TICK_FREQ",
  };
  if (std::ranges::count(kWithoutEffect, control) != 0) return NV_OK;
  if (control.starts_with("NV0080_CTRL_CMD_GPU_GET_CLASSLIST")) {
    return List(Classes(gpu), params, "classList", "numClasses");
  }
  if (ChipOf(gpu) == nullptr) return std::nullopt;
  if (control.starts_with("NV2080_CTRL_CMD_GPU_GET_ENGINES")) {
    return List(EngineTypes(), params, "engineList", "engineCount");
  }
  if (control == "NV2080_CTRL_CMD_CE_GET_ALL_CAPS" || control == "NV2080_CTRL_CMD_CE_GET_CAPS_V2") {
    return DescribeCopyEngines(params);
  }
  if (control == "NV2080_CTRL_CMD_GRMGR_GET_GR_FS_INFO") return DescribeUnits(params);
  if (std::ranges::count(kNothing, control) != 0) {
    std::memset(params.data(), 0, params.layout()->size);
  } else if (control == "NV2080_CTRL_CMD_GPU_GET_SHORT_NAME_STRING") {
    params.SetText("gpuShortNameString", ChipOf(gpu)->name);
  } else if (control == "NV2080_CTRL_CMD_GR_GET_GLOBAL_SM_ORDER") {
    OrderMultiprocessors(params);
  } else if (control == "NV2080_CTRL_CMD_GR_GET_GPC_MASK") {
    params.Set("gpcMask", (1U << kGpcs) - 1);
  } else if (control == "NV2080_CTRL_CMD_GR_GET_TPC_MASK") {
    params.Set("tpcMask", params.Get("gpcId") < kGpcs ? (1U << kTpcsPerGpc) - 1 : 0);
  } else if (control == "NV2080_CTRL_CMD_BUS_GET_PCIE_SUPPORTED_GPU_ATOMICS") {
    for (uint32_t i = 0; i < params.Count("atomicOp[].bSupported"); ++i) {
      params.Set("atomicOp[].bSupported", 0, i);
      params.Set("atomicOp[].attributes", 0, i);
    }
  } else if (control == "NV2080_CTRL_CMD_RC_GET_WATCHDOG_INFO") {
    constexpr uint32_t kDisabled = 1, kInitialized = 4;
    params.Set("watchdogStatusFlags", kDisabled | kInitialized);
  } else {
    return std::nullopt;
  }
  return NV_OK;
}

}  // namespace gpukit::rm::simulated
