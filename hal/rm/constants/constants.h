// Numbers from NVIDIA's open headers, under NVIDIA's names, that are the same in every driver
// version. Layouts are not: they are in the ABI table.

#ifndef GPUKIT_HAL_RM_CONSTANTS_CONSTANTS_H_
#define GPUKIT_HAL_RM_CONSTANTS_CONSTANTS_H_

#include <cstdint>

namespace gpukit::rm {

// _IOWR('F', number, size). The driver looks at the number and the size only. A UVM request is a
// bare number instead.
constexpr uint32_t EscapeRequest(uint32_t number, uint32_t size) {
  return 0xc0004600 | (size << 16) | number;
}
constexpr uint32_t EscapeNumber(uint32_t request) { return request & 0xff; }
constexpr uint32_t EscapeSize(uint32_t request) { return (request >> 16) & 0x3fff; }

// The class whose objects take a control. Clients are class 0.
constexpr uint32_t ControlClass(uint32_t control) { return control >> 16; }

// NOLINTBEGIN(readability-identifier-naming)

// nvstatuscodes.h
inline constexpr uint32_t NV_OK = 0x0;
inline constexpr uint32_t NV_ERR_BUFFER_TOO_SMALL = 0x2;
inline constexpr uint32_t NV_ERR_GPU_IS_LOST = 0xf;
inline constexpr uint32_t NV_ERR_GPU_UUID_NOT_FOUND = 0x12;
inline constexpr uint32_t NV_ERR_IN_USE = 0x17;
inline constexpr uint32_t NV_ERR_INSERT_DUPLICATE_NAME = 0x19;
inline constexpr uint32_t NV_ERR_INSUFFICIENT_RESOURCES = 0x1a;
inline constexpr uint32_t NV_ERR_INSUFFICIENT_PERMISSIONS = 0x1b;
inline constexpr uint32_t NV_ERR_INVALID_ADDRESS = 0x1e;
inline constexpr uint32_t NV_ERR_INVALID_ARGUMENT = 0x1f;
inline constexpr uint32_t NV_ERR_INVALID_CLASS = 0x22;
inline constexpr uint32_t NV_ERR_INVALID_CLIENT = 0x23;
inline constexpr uint32_t NV_ERR_INVALID_COMMAND = 0x24;
inline constexpr uint32_t NV_ERR_INVALID_DEVICE = 0x26;
inline constexpr uint32_t NV_ERR_INVALID_FLAGS = 0x29;
inline constexpr uint32_t NV_ERR_INVALID_FUNCTION = 0x2a;
inline constexpr uint32_t NV_ERR_INVALID_INDEX = 0x2c;
inline constexpr uint32_t NV_ERR_INVALID_LIMIT = 0x2e;
inline constexpr uint32_t NV_ERR_INVALID_OBJECT = 0x31;
inline constexpr uint32_t NV_ERR_INVALID_OBJECT_HANDLE = 0x33;
inline constexpr uint32_t NV_ERR_INVALID_OBJECT_PARENT = 0x36;
inline constexpr uint32_t NV_ERR_INVALID_OWNER = 0x39;
inline constexpr uint32_t NV_ERR_INVALID_PARAM_STRUCT = 0x3a;
inline constexpr uint32_t NV_ERR_INVALID_OFFSET = 0x37;
inline constexpr uint32_t NV_ERR_INVALID_PARAMETER = 0x3b;
inline constexpr uint32_t NV_ERR_INVALID_POINTER = 0x3d;
inline constexpr uint32_t NV_ERR_INVALID_STATE = 0x40;
inline constexpr uint32_t NV_ERR_NO_MEMORY = 0x51;
inline constexpr uint32_t NV_ERR_NOT_SUPPORTED = 0x56;
inline constexpr uint32_t NV_ERR_OBJECT_NOT_FOUND = 0x57;
inline constexpr uint32_t NV_ERR_OPERATING_SYSTEM = 0x59;
inline constexpr uint32_t NV_ERR_OUT_OF_RANGE = 0x5b;
inline constexpr uint32_t NV_ERR_STATE_IN_USE = 0x63;
inline constexpr uint32_t NV_ERR_TIMEOUT = 0x65;
inline constexpr uint32_t NV_ERR_GENERIC = 0xffff;
inline constexpr uint32_t NV_WARN_NOTHING_TO_DO = 0x10006;

// nv_escape.h
inline constexpr uint32_t NV_ESC_RM_ALLOC_MEMORY = 0x27;
inline constexpr uint32_t NV_ESC_RM_FREE = 0x29;
inline constexpr uint32_t NV_ESC_RM_CONTROL = 0x2a;
inline constexpr uint32_t NV_ESC_RM_ALLOC = 0x2b;
inline constexpr uint32_t NV_ESC_RM_DUP_OBJECT = 0x34;
inline constexpr uint32_t NV_ESC_RM_SHARE = 0x35;
inline constexpr uint32_t NV_ESC_RM_VID_HEAP_CONTROL = 0x4a;
inline constexpr uint32_t NV_ESC_RM_MAP_MEMORY = 0x4e;
inline constexpr uint32_t NV_ESC_RM_UNMAP_MEMORY = 0x4f;
inline constexpr uint32_t NV_ESC_RM_GET_EVENT_DATA = 0x52;
inline constexpr uint32_t NV_ESC_RM_ALLOC_CONTEXT_DMA2 = 0x54;
inline constexpr uint32_t NV_ESC_RM_MAP_MEMORY_DMA = 0x57;
inline constexpr uint32_t NV_ESC_RM_UNMAP_MEMORY_DMA = 0x58;
inline constexpr uint32_t NV_ESC_RM_UPDATE_DEVICE_MAPPING_INFO = 0x5e;

// nv-ioctl-numbers.h and nv-ioctl-numa.h
inline constexpr uint32_t NV_ESC_CARD_INFO = 200;
inline constexpr uint32_t NV_ESC_REGISTER_FD = 201;
inline constexpr uint32_t NV_ESC_ALLOC_OS_EVENT = 206;
inline constexpr uint32_t NV_ESC_FREE_OS_EVENT = 207;
inline constexpr uint32_t NV_ESC_CHECK_VERSION_STR = 210;
inline constexpr uint32_t NV_ESC_IOCTL_XFER_CMD = 211;
inline constexpr uint32_t NV_ESC_ATTACH_GPUS_TO_FD = 212;
inline constexpr uint32_t NV_ESC_SYS_PARAMS = 214;
inline constexpr uint32_t NV_ESC_NUMA_INFO = 215;
inline constexpr uint32_t NV_ESC_EXPORT_TO_DMABUF_FD = 217;
inline constexpr uint32_t NV_ESC_WAIT_OPEN_COMPLETE = 218;

// nv-ioctl.h
inline constexpr uint32_t NV_RM_API_VERSION_CMD_STRICT = 0;
inline constexpr uint32_t NV_RM_API_VERSION_CMD_RELAXED = '1';
inline constexpr uint32_t NV_RM_API_VERSION_CMD_QUERY = '2';
inline constexpr uint32_t NV_RM_API_VERSION_REPLY_RECOGNIZED = 1;

// uvm_linux_ioctl.h and uvm_ioctl.h
inline constexpr uint32_t UVM_INITIALIZE = 0x30000001;
inline constexpr uint32_t UVM_DEINITIALIZE = 0x30000002;
inline constexpr uint32_t UVM_CREATE_RANGE_GROUP = 23;
inline constexpr uint32_t UVM_DESTROY_RANGE_GROUP = 24;
inline constexpr uint32_t UVM_REGISTER_GPU_VASPACE = 25;
inline constexpr uint32_t UVM_UNREGISTER_GPU_VASPACE = 26;
inline constexpr uint32_t UVM_REGISTER_CHANNEL = 27;
inline constexpr uint32_t UVM_UNREGISTER_CHANNEL = 28;
inline constexpr uint32_t UVM_ENABLE_PEER_ACCESS = 29;
inline constexpr uint32_t UVM_DISABLE_PEER_ACCESS = 30;
inline constexpr uint32_t UVM_SET_RANGE_GROUP = 31;
inline constexpr uint32_t UVM_MAP_EXTERNAL_ALLOCATION = 33;
inline constexpr uint32_t UVM_FREE = 34;
inline constexpr uint32_t UVM_REGISTER_GPU = 37;
inline constexpr uint32_t UVM_UNREGISTER_GPU = 38;
inline constexpr uint32_t UVM_PAGEABLE_MEM_ACCESS = 39;
inline constexpr uint32_t UVM_SET_PREFERRED_LOCATION = 42;
inline constexpr uint32_t UVM_SET_ACCESSED_BY = 46;
inline constexpr uint32_t UVM_MIGRATE = 51;
inline constexpr uint32_t UVM_MIGRATE_RANGE_GROUP = 53;
inline constexpr uint32_t UVM_MAP_DYNAMIC_PARALLELISM_REGION = 65;
inline constexpr uint32_t UVM_UNMAP_EXTERNAL = 66;
inline constexpr uint32_t UVM_ALLOC_SEMAPHORE_POOL = 68;
inline constexpr uint32_t UVM_VALIDATE_VA_RANGE = 72;
inline constexpr uint32_t UVM_CREATE_EXTERNAL_RANGE = 73;
inline constexpr uint32_t UVM_MM_INITIALIZE = 75;
inline constexpr uint64_t UVM_INIT_FLAGS_MULTI_PROCESS_SHARING_MODE = 0x2;

// class/
inline constexpr uint32_t NV01_ROOT = 0x0;
inline constexpr uint32_t NV01_ROOT_NON_PRIV = 0x1;
inline constexpr uint32_t NV01_CONTEXT_DMA = 0x2;
inline constexpr uint32_t NV01_EVENT = 0x5;
inline constexpr uint32_t NV01_MEMORY_SYSTEM = 0x3e;
inline constexpr uint32_t NV01_MEMORY_LOCAL_USER = 0x40;
inline constexpr uint32_t NV01_ROOT_CLIENT = 0x41;
inline constexpr uint32_t NV01_MEMORY_VIRTUAL = 0x70;
inline constexpr uint32_t NV01_MEMORY_SYSTEM_OS_DESCRIPTOR = 0x71;
inline constexpr uint32_t NV04_DISPLAY_COMMON = 0x73;
inline constexpr uint32_t NV01_EVENT_OS_EVENT = 0x79;
inline constexpr uint32_t NV01_DEVICE_0 = 0x80;
inline constexpr uint32_t RM_USER_SHARED_DATA = 0xde;
inline constexpr uint32_t NV_MEMORY_FABRIC = 0xf8;
inline constexpr uint32_t NV_MEMORY_MULTICAST_FABRIC = 0xfd;
inline constexpr uint32_t NV20_SUBDEVICE_0 = 0x2080;
inline constexpr uint32_t KEPLER_CHANNEL_GROUP_A = 0xa06c;
inline constexpr uint32_t NV2081_BINAPI = 0x2081;
inline constexpr uint32_t NV50_MEMORY_VIRTUAL = 0x50a0;
inline constexpr uint32_t FERMI_VASPACE_A = 0x90f1;

// nvos.h
inline constexpr uint32_t NVOS32_FUNCTION_ALLOC_SIZE = 2;
inline constexpr uint32_t NVOS32_FUNCTION_FREE = 3;
inline constexpr uint32_t NVOS32_FUNCTION_INFO = 5;
inline constexpr uint32_t NVOS32_FUNCTION_ALLOC_TILED_PITCH_HEIGHT = 6;
inline constexpr uint32_t NVOS32_FUNCTION_ALLOC_SIZE_RANGE = 14;
inline constexpr uint32_t NVOS32_FUNCTION_ALLOC_OS_DESCRIPTOR = 27;
inline constexpr uint32_t NVOS32_ALLOC_FLAGS_ALIGNMENT_FORCE = 0x100;
inline constexpr uint32_t NVOS32_ALLOC_FLAGS_MEMORY_HANDLE_PROVIDED = 0x4000;
inline constexpr uint32_t NVOS32_ALLOC_FLAGS_VIRTUAL = 0x80000;
inline constexpr uint32_t NVOS32_ATTR_LOCATION_VIDMEM = 0x0;
inline constexpr uint32_t NVOS32_ATTR_LOCATION_PCI = 0x1;
constexpr uint32_t AttrLocation(uint32_t attr) { return (attr >> 25) & 3; }

// rs_access.h
inline constexpr uint32_t RS_SHARE_TYPE_NONE = 0;
inline constexpr uint32_t RS_SHARE_TYPE_ALL = 1;
inline constexpr uint32_t RS_SHARE_TYPE_OS_SECURITY_TOKEN = 2;
inline constexpr uint32_t RS_SHARE_TYPE_CLIENT = 3;
inline constexpr uint32_t RS_SHARE_TYPE_PID = 4;
inline constexpr uint32_t RS_SHARE_TYPE_SMC_PARTITION = 5;
inline constexpr uint32_t RS_SHARE_TYPE_GPU = 6;
inline constexpr uint32_t RS_SHARE_TYPE_FM_CLIENT = 7;
inline constexpr uint32_t RS_SHARE_TYPE_MAX = 8;
inline constexpr uint32_t RS_SHARE_ACTION_FLAG_REVOKE = 0x1;
inline constexpr uint32_t RS_SHARE_ACTION_FLAG_REQUIRE = 0x2;
inline constexpr uint32_t RS_SHARE_ACTION_FLAG_COMPOSE = 0x4;
inline constexpr uint32_t RS_ACCESS_DUP_OBJECT = 0;

// ctrl/ctrl0000/
inline constexpr uint32_t NV0000_CTRL_CMD_SYSTEM_GET_BUILD_VERSION = 0x101;
inline constexpr uint32_t NV0000_CTRL_CMD_SYSTEM_GET_BUILD_VERSION_V2 = 0x13e;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_GET_ATTACHED_IDS = 0x201;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_GET_ID_INFO = 0x202;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_GET_DEVICE_IDS = 0x204;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_GET_ID_INFO_V2 = 0x205;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_GET_PROBED_IDS = 0x214;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_ATTACH_IDS = 0x215;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_DETACH_IDS = 0x216;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_GET_PCI_INFO = 0x21b;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_GET_UUID_INFO = 0x274;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_GET_UUID_FROM_GPU_ID = 0x275;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_QUERY_DRAIN_STATE = 0x279;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_GET_ACTIVE_DEVICE_IDS = 0x288;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_ASYNC_ATTACH_ID = 0x289;
inline constexpr uint32_t NV0000_CTRL_CMD_GPU_WAIT_ATTACH_ID = 0x290;
inline constexpr uint32_t NV0000_CTRL_CMD_CLIENT_GET_ADDR_SPACE_TYPE = 0xd01;
inline constexpr uint32_t NV0000_CTRL_CMD_CLIENT_SET_INHERITED_SHARE_POLICY = 0xd04;
inline constexpr uint32_t NV0000_CTRL_CMD_CLIENT_SHARE_OBJECT = 0xd06;
inline constexpr uint32_t NV0000_CTRL_GPU_ATTACH_ALL_PROBED_IDS = 0xffff;
inline constexpr uint32_t NV0000_CTRL_GPU_INVALID_ID = 0xffffffff;

// ctrl/ctrl0073/ and ctrl/ctrl0080/
inline constexpr uint32_t NV0073_CTRL_CMD_SYSTEM_GET_NUM_HEADS = 0x730102;
inline constexpr uint32_t NV0080_CTRL_CMD_GPU_GET_CLASSLIST = 0x800201;
inline constexpr uint32_t NV0080_CTRL_CMD_GPU_GET_NUM_SUBDEVICES = 0x800280;
inline constexpr uint32_t NVA06C_CTRL_CMD_SET_TIMESLICE = 0xa06c0103;
inline constexpr uint32_t NVA06C_CTRL_CMD_GET_TIMESLICE = 0xa06c0104;
inline constexpr uint32_t NV2080_CTRL_CMD_FIFO_DISABLE_CHANNELS = 0x2080110b;
inline constexpr uint32_t NV2080_CTRL_SET_CTXSW_PREEMPTION_MODE_COMPUTE_CILP = 2;
inline constexpr uint32_t NV2080_CTRL_CMD_GR_GET_CTX_BUFFER_SIZE = 0x20801218;
inline constexpr uint32_t NV2080_CTRL_CMD_FLCN_GET_CTX_BUFFER_SIZE = 0x20803125;
inline constexpr uint32_t NV0080_CTRL_CMD_GPU_QUERY_SW_STATE_PERSISTENCE = 0x800288;
inline constexpr uint32_t NV0080_CTRL_CMD_GPU_GET_VIRTUALIZATION_MODE = 0x800289;
inline constexpr uint32_t NV0080_CTRL_CMD_GPU_GET_VGX_CAPS = 0x80028e;
inline constexpr uint32_t NV0080_CTRL_CMD_GPU_GET_CLASSLIST_V2 = 0x800292;
inline constexpr uint32_t NV0080_CTRL_CMD_GPU_GET_BRAND_CAPS = 0x800294;

// ctrl/ctrl2080/
inline constexpr uint32_t NV2080_CTRL_CMD_GPU_GET_INFO_V2 = 0x20800102;
inline constexpr uint32_t NV2080_CTRL_CMD_GPU_GET_NAME_STRING = 0x20800110;
inline constexpr uint32_t NV2080_CTRL_CMD_GPU_GET_SHORT_NAME_STRING = 0x20800111;
inline constexpr uint32_t NV2080_CTRL_CMD_GPU_QUERY_COMPUTE_MODE_RULES = 0x20800131;
inline constexpr uint32_t NV2080_CTRL_CMD_GPU_GET_ID = 0x20800142;
inline constexpr uint32_t NV2080_CTRL_CMD_GPU_GET_GID_INFO = 0x2080014a;
inline constexpr uint32_t NV2080_CTRL_CMD_GPU_GET_PIDS = 0x2080018d;
inline constexpr uint32_t NV2080_CTRL_CMD_GPU_GET_PID_INFO = 0x2080018e;
inline constexpr uint32_t NV2080_CTRL_CMD_TIMER_GET_GPU_CPU_TIME_CORRELATION_INFO = 0x20800406;
inline constexpr uint32_t NV2080_CTRL_CMD_THERMAL_SYSTEM_EXECUTE_V2 = 0x20800513;
inline constexpr uint32_t NV2080_CTRL_CMD_THERMAL_SYSTEM_EXECUTE_V2_PHYSICAL = 0x20808513;
inline constexpr uint32_t NV2080_CTRL_CMD_FB_GET_INFO = 0x20801301;
inline constexpr uint32_t NV2080_CTRL_CMD_FB_GET_INFO_V2 = 0x20801303;
inline constexpr uint32_t NV2080_CTRL_CMD_MC_GET_ARCH_INFO = 0x20801701;
inline constexpr uint32_t NV2080_CTRL_CMD_BUS_GET_PCI_INFO = 0x20801801;
inline constexpr uint32_t NV2080_CTRL_CMD_BUS_GET_INFO = 0x20801802;
inline constexpr uint32_t NV2080_CTRL_CMD_BUS_GET_INFO_V2 = 0x20801823;
inline constexpr uint32_t NV2080_GPU_CMD_GPU_GET_GID_FLAGS_FORMAT_BINARY = 0x2;

// All in KiB.
inline constexpr uint32_t NV2080_CTRL_FB_INFO_INDEX_RAM_SIZE = 0x7;
inline constexpr uint32_t NV2080_CTRL_FB_INFO_INDEX_TOTAL_RAM_SIZE = 0x8;
inline constexpr uint32_t NV2080_CTRL_FB_INFO_INDEX_HEAP_SIZE = 0x9;
inline constexpr uint32_t NV2080_CTRL_FB_INFO_INDEX_MAPPABLE_HEAP_SIZE = 0xa;
inline constexpr uint32_t NV2080_CTRL_FB_INFO_INDEX_LARGEST_FREE_REGION_SIZE_KB = 0x12;
inline constexpr uint32_t NV2080_CTRL_FB_INFO_INDEX_HEAP_FREE = 0x16;
inline constexpr uint32_t NV2080_CTRL_FB_INFO_INDEX_USABLE_RAM_SIZE = 0x20;

inline constexpr uint32_t NV2080_CTRL_BUS_INFO_INDEX_TYPE = 0x0;
inline constexpr uint32_t NV2080_CTRL_BUS_INFO_INDEX_PCIE_GPU_LINK_CAPS = 0x3;
inline constexpr uint32_t NV2080_CTRL_BUS_INFO_INDEX_PCIE_GPU_LINK_CTRL_STATUS = 0x7;
inline constexpr uint32_t NV2080_CTRL_BUS_INFO_INDEX_BUS_NUMBER = 0xf;
inline constexpr uint32_t NV2080_CTRL_BUS_INFO_INDEX_DEVICE_NUMBER = 0x10;
inline constexpr uint32_t NV2080_CTRL_BUS_INFO_INDEX_DOMAIN_NUMBER = 0x2c;
inline constexpr uint32_t NV2080_CTRL_BUS_INFO_TYPE_PCI_EXPRESS = 0x3;

// NOLINTEND(readability-identifier-naming)

}  // namespace gpukit::rm

#endif  // GPUKIT_HAL_RM_CONSTANTS_CONSTANTS_H_
