// The part of NVML's interface that gpukit uses, under the names of nvml.h 13.2.
// //tests/monitor/nvml:abi_test compares every declaration here with that header.

#ifndef GPUKIT_HAL_NVML_ABI_H_
#define GPUKIT_HAL_NVML_ABI_H_

#include <cstdint>

namespace gpukit::nvml {

using nvmlDevice_t = struct nvmlDevice_st*;
using nvmlEventSet_t = struct nvmlEventSet_st*;
using nvmlGpmSample_t = struct nvmlGpmSample_st*;
using nvmlReturn_t = uint32_t;

inline constexpr nvmlReturn_t NVML_SUCCESS = 0;
inline constexpr nvmlReturn_t NVML_ERROR_UNINITIALIZED = 1;
inline constexpr nvmlReturn_t NVML_ERROR_INVALID_ARGUMENT = 2;
inline constexpr nvmlReturn_t NVML_ERROR_NOT_SUPPORTED = 3;
inline constexpr nvmlReturn_t NVML_ERROR_NO_PERMISSION = 4;
inline constexpr nvmlReturn_t NVML_ERROR_NOT_FOUND = 6;
inline constexpr nvmlReturn_t NVML_ERROR_INSUFFICIENT_SIZE = 7;
inline constexpr nvmlReturn_t NVML_ERROR_INSUFFICIENT_POWER = 8;
inline constexpr nvmlReturn_t NVML_ERROR_DRIVER_NOT_LOADED = 9;
inline constexpr nvmlReturn_t NVML_ERROR_TIMEOUT = 10;
inline constexpr nvmlReturn_t NVML_ERROR_FUNCTION_NOT_FOUND = 13;
inline constexpr nvmlReturn_t NVML_ERROR_GPU_IS_LOST = 15;
inline constexpr nvmlReturn_t NVML_ERROR_RESET_REQUIRED = 16;
inline constexpr nvmlReturn_t NVML_ERROR_OPERATING_SYSTEM = 17;
inline constexpr nvmlReturn_t NVML_ERROR_LIB_RM_VERSION_MISMATCH = 18;
inline constexpr nvmlReturn_t NVML_ERROR_ARGUMENT_VERSION_MISMATCH = 25;
inline constexpr nvmlReturn_t NVML_ERROR_UNKNOWN = 999;

inline constexpr uint32_t NVML_CLOCK_GRAPHICS = 0;
inline constexpr uint32_t NVML_CLOCK_SM = 1;
inline constexpr uint32_t NVML_CLOCK_MEM = 2;
inline constexpr uint32_t NVML_CLOCK_VIDEO = 3;
inline constexpr uint32_t NVML_TEMPERATURE_GPU = 0;
inline constexpr uint32_t NVML_MEMORY_ERROR_TYPE_CORRECTED = 0;
inline constexpr uint32_t NVML_MEMORY_ERROR_TYPE_UNCORRECTED = 1;
inline constexpr uint32_t NVML_VOLATILE_ECC = 0;
inline constexpr uint32_t NVML_DEVICE_MIG_ENABLE = 1;
inline constexpr uint32_t NVML_FI_DEV_MEMORY_TEMP = 82;

inline constexpr uint32_t NVML_FI_DEV_ECC_SBE_VOL_TOTAL = 3;
inline constexpr uint32_t NVML_FI_DEV_ECC_DBE_VOL_TOTAL = 4;
inline constexpr uint32_t NVML_FI_DEV_RETIRED_SBE = 29;
inline constexpr uint32_t NVML_FI_DEV_RETIRED_DBE = 30;
inline constexpr uint32_t NVML_FI_DEV_RETIRED_PENDING = 31;
inline constexpr uint32_t NVML_FI_DEV_NVLINK_CRC_FLIT_ERROR_COUNT_TOTAL = 38;
inline constexpr uint32_t NVML_FI_DEV_NVLINK_CRC_DATA_ERROR_COUNT_TOTAL = 45;
inline constexpr uint32_t NVML_FI_DEV_NVLINK_REPLAY_ERROR_COUNT_TOTAL = 52;
inline constexpr uint32_t NVML_FI_DEV_NVLINK_RECOVERY_ERROR_COUNT_TOTAL = 59;
inline constexpr uint32_t NVML_FI_DEV_PERF_POLICY_POWER = 74;
inline constexpr uint32_t NVML_FI_DEV_PERF_POLICY_THERMAL = 75;
inline constexpr uint32_t NVML_FI_DEV_TOTAL_ENERGY_CONSUMPTION = 83;
inline constexpr uint32_t NVML_FI_DEV_NVLINK_LINK_COUNT = 91;
inline constexpr uint32_t NVML_FI_DEV_PCIE_REPLAY_COUNTER = 94;
inline constexpr uint32_t NVML_FI_DEV_NVLINK_THROUGHPUT_DATA_TX = 138;
inline constexpr uint32_t NVML_FI_DEV_NVLINK_THROUGHPUT_DATA_RX = 139;
inline constexpr uint32_t NVML_FI_DEV_REMAPPED_COR = 142;
inline constexpr uint32_t NVML_FI_DEV_REMAPPED_UNC = 143;
inline constexpr uint32_t NVML_FI_DEV_REMAPPED_PENDING = 144;
inline constexpr uint32_t NVML_FI_DEV_REMAPPED_FAILURE = 145;
inline constexpr uint32_t NVML_FI_DEV_NVLINK_ERROR_DL_REPLAY = 161;
inline constexpr uint32_t NVML_FI_DEV_NVLINK_ERROR_DL_RECOVERY = 162;
inline constexpr uint32_t NVML_FI_DEV_NVLINK_ERROR_DL_CRC = 163;
inline constexpr uint32_t NVML_FI_DEV_POWER_AVERAGE = 185;
inline constexpr uint32_t NVML_FI_DEV_POWER_CURRENT_LIMIT = 190;
inline constexpr uint32_t NVML_FI_DEV_NVLINK_COUNT_RCV_ERRORS = 208;
inline constexpr uint32_t NVML_FI_DEV_NVLINK_COUNT_LINK_RECOVERY_EVENTS = 215;
inline constexpr uint32_t NVML_FI_DEV_GET_GPU_RECOVERY_ACTION = 230;
inline constexpr uint32_t NVML_FI_DEV_CLOCKS_EVENT_REASON_HW_THERM_SLOWDOWN = 270;
inline constexpr uint32_t NVML_FI_DEV_CLOCKS_EVENT_REASON_HW_POWER_BRAKE_SLOWDOWN = 271;

inline constexpr uint32_t NVML_GPM_METRIC_SM_UTIL = 2;
inline constexpr uint32_t NVML_GPM_METRIC_SM_OCCUPANCY = 3;
inline constexpr uint32_t NVML_GPM_METRIC_ANY_TENSOR_UTIL = 5;
inline constexpr uint32_t NVML_GPM_METRIC_DRAM_BW_UTIL = 10;
inline constexpr uint32_t NVML_GPM_METRIC_PCIE_TX_PER_SEC = 20;
inline constexpr uint32_t NVML_GPM_METRIC_PCIE_RX_PER_SEC = 21;
inline constexpr uint32_t NVML_GPM_METRIC_MAX = 333;
inline constexpr uint32_t NVML_GPM_METRICS_GET_VERSION = 1;
inline constexpr uint32_t NVML_GPM_SUPPORT_VERSION = 1;
inline constexpr uint32_t NVML_PCIE_UTIL_TX_BYTES = 0;
inline constexpr uint32_t NVML_PCIE_UTIL_RX_BYTES = 1;

inline constexpr uint64_t NVML_VALUE_NOT_AVAILABLE = ~uint64_t{0};

inline constexpr uint32_t NVML_VALUE_TYPE_DOUBLE = 0;
inline constexpr uint32_t NVML_VALUE_TYPE_UNSIGNED_INT = 1;
inline constexpr uint32_t NVML_VALUE_TYPE_UNSIGNED_LONG = 2;
inline constexpr uint32_t NVML_VALUE_TYPE_UNSIGNED_LONG_LONG = 3;
inline constexpr uint32_t NVML_VALUE_TYPE_SIGNED_LONG_LONG = 4;
inline constexpr uint32_t NVML_VALUE_TYPE_SIGNED_INT = 5;
inline constexpr uint32_t NVML_VALUE_TYPE_UNSIGNED_SHORT = 6;

inline constexpr uint32_t NVML_DEVICE_NAME_V2_BUFFER_SIZE = 96;
inline constexpr uint32_t NVML_DEVICE_UUID_V2_BUFFER_SIZE = 96;
inline constexpr uint32_t NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE = 80;

inline constexpr uint64_t nvmlEventTypeXidCriticalError = 0x8;

inline constexpr uint64_t nvmlClocksEventReasonGpuIdle = 0x1;
inline constexpr uint64_t nvmlClocksEventReasonApplicationsClocksSetting = 0x2;
inline constexpr uint64_t nvmlClocksEventReasonSwPowerCap = 0x4;
inline constexpr uint64_t nvmlClocksThrottleReasonHwSlowdown = 0x8;
inline constexpr uint64_t nvmlClocksEventReasonSyncBoost = 0x10;
inline constexpr uint64_t nvmlClocksEventReasonSwThermalSlowdown = 0x20;
inline constexpr uint64_t nvmlClocksThrottleReasonHwThermalSlowdown = 0x40;
inline constexpr uint64_t nvmlClocksThrottleReasonHwPowerBrakeSlowdown = 0x80;
inline constexpr uint64_t nvmlClocksEventReasonDisplayClockSetting = 0x100;

// A version word holds the version in its top byte, above the size of the struct.
inline constexpr uint32_t nvmlMemory_v2 = 0x02000028;
inline constexpr uint32_t nvmlTemperature_v1 = 0x0100000c;
inline constexpr uint32_t nvmlFanSpeedInfo_v1 = 0x0100000c;

struct nvmlPciInfo_t {
  char busIdLegacy[16];
  uint32_t domain;
  uint32_t bus;
  uint32_t device;
  uint32_t pciDeviceId;  // The device's id above the vendor's.
  uint32_t pciSubSystemId;
  char busId[32];
};

struct nvmlUtilization_t {
  uint32_t gpu;
  uint32_t memory;
};

// `used` includes what the driver has reserved.
struct nvmlMemory_t {
  uint64_t total;
  uint64_t free;
  uint64_t used;
};

struct nvmlMemory_v2_t {
  uint32_t version;
  uint64_t total;
  uint64_t reserved;
  uint64_t free;
  uint64_t used;
};

struct nvmlTemperature_t {
  uint32_t version;
  uint32_t sensorType;
  int32_t temperature;
};

struct nvmlFanSpeedInfo_t {
  uint32_t version;
  uint32_t fan;
  uint32_t speed;
};

union nvmlValue_t {
  uint64_t ullVal;
  int64_t sllVal;
  double dVal;
  int32_t siVal;
  uint32_t uiVal;
  unsigned long ulVal;  // Narrower on Windows.
  uint16_t usVal;
};

struct nvmlFieldValue_t {
  uint32_t fieldId;
  uint32_t scopeId;
  int64_t timestamp;
  int64_t latencyUsec;
  uint32_t valueType;
  nvmlReturn_t nvmlReturn;
  nvmlValue_t value;
};

struct nvmlProcessInfo_v1_t {
  uint32_t pid;
  uint64_t usedGpuMemory;
};

struct nvmlProcessInfo_v2_t {
  uint32_t pid;
  uint64_t usedGpuMemory;
  uint32_t gpuInstanceId;
  uint32_t computeInstanceId;
};

struct nvmlProcessUtilizationSample_t {
  uint32_t pid;
  uint64_t timeStamp;
  uint32_t smUtil;
  uint32_t memUtil;
  uint32_t encUtil;
  uint32_t decUtil;
};

struct nvmlEventData_t {
  nvmlDevice_t device;
  uint64_t eventType;
  uint64_t eventData;
  uint32_t gpuInstanceId;
  uint32_t computeInstanceId;
};

struct nvmlGpmSupport_t {
  uint32_t version;
  uint32_t isSupportedDevice;
};

struct nvmlGpmMetric_t {
  uint32_t metricId;
  nvmlReturn_t nvmlReturn;
  double value;
  char* metricInfo[3];
};

struct nvmlGpmMetricsGet_t {
  uint32_t version;
  uint32_t numMetrics;
  nvmlGpmSample_t sample1;
  nvmlGpmSample_t sample2;
  nvmlGpmMetric_t metrics[NVML_GPM_METRIC_MAX];
};

static_assert(sizeof(nvmlPciInfo_t) == 68 && sizeof(nvmlMemory_v2_t) == 40 &&
              sizeof(nvmlFieldValue_t) == 40 && sizeof(nvmlProcessInfo_v2_t) == 24 &&
              sizeof(nvmlProcessUtilizationSample_t) == 32 && sizeof(nvmlEventData_t) == 32);

}  // namespace gpukit::nvml

#endif  // GPUKIT_HAL_NVML_ABI_H_
