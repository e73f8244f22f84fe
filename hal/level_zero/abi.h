// The part of Level Zero's interface that gpukit uses, under the names of ze_api.h and zes_api.h
// 1.20. //tests/monitor/level_zero:abi_test compares every declaration here with those headers.

#ifndef GPUKIT_HAL_LEVEL_ZERO_ABI_H_
#define GPUKIT_HAL_LEVEL_ZERO_ABI_H_

#include <cstdint>

namespace gpukit::level_zero {

// Level Zero has a pointer type for each kind of driver, device and sensor.
using Handle = void*;

using ze_bool_t = uint8_t;
using ze_result_t = uint32_t;

inline constexpr ze_result_t ZE_RESULT_SUCCESS = 0;
inline constexpr ze_result_t ZE_RESULT_ERROR_DEVICE_LOST = 0x70000001;
inline constexpr ze_result_t ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET = 0x70000006;
inline constexpr ze_result_t ZE_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE = 0x70000007;
inline constexpr ze_result_t ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS = 0x70010000;
inline constexpr ze_result_t ZE_RESULT_ERROR_UNINITIALIZED = 0x78000001;
inline constexpr ze_result_t ZE_RESULT_ERROR_UNSUPPORTED_FEATURE = 0x78000003;

inline constexpr uint32_t ZE_INIT_FLAG_GPU_ONLY = 1;
inline constexpr uint32_t ZE_DEVICE_TYPE_GPU = 1;
inline constexpr uint32_t ZE_DEVICE_PROPERTY_FLAG_INTEGRATED = 1;
inline constexpr uint32_t ZES_DEVICE_PROPERTY_FLAG_INTEGRATED = 1;

inline constexpr uint32_t ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES = 0x3;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_DEVICE_PROPERTIES = 0x1;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_PCI_PROPERTIES = 0x2;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_ENGINE_PROPERTIES = 0x5;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_FAN_PROPERTIES = 0x7;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_FREQ_PROPERTIES = 0x9;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_MEM_PROPERTIES = 0xb;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_POWER_PROPERTIES = 0xd;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_TEMP_PROPERTIES = 0x14;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_FREQ_STATE = 0x1b;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_MEM_STATE = 0x1e;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_POWER_LIMIT_EXT_DESC = 0x27;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_POWER_EXT_PROPERTIES = 0x28;
inline constexpr uint32_t ZES_STRUCTURE_TYPE_DEVICE_EXT_PROPERTIES = 0x2d;

inline constexpr uint32_t ZES_ENGINE_GROUP_ALL = 0;
inline constexpr uint32_t ZES_ENGINE_GROUP_COMPUTE_ALL = 1;
inline constexpr uint32_t ZES_ENGINE_GROUP_MEDIA_ALL = 2;
inline constexpr uint32_t ZES_ENGINE_GROUP_COPY_ALL = 3;
inline constexpr uint32_t ZES_ENGINE_GROUP_COMPUTE_SINGLE = 4;
inline constexpr uint32_t ZES_ENGINE_GROUP_RENDER_SINGLE = 5;
inline constexpr uint32_t ZES_ENGINE_GROUP_MEDIA_DECODE_SINGLE = 6;
inline constexpr uint32_t ZES_ENGINE_GROUP_MEDIA_ENCODE_SINGLE = 7;
inline constexpr uint32_t ZES_ENGINE_GROUP_COPY_SINGLE = 8;
inline constexpr uint32_t ZES_ENGINE_GROUP_MEDIA_ENHANCEMENT_SINGLE = 9;
inline constexpr uint32_t ZES_ENGINE_GROUP_3D_SINGLE = 10;
inline constexpr uint32_t ZES_ENGINE_GROUP_3D_RENDER_COMPUTE_ALL = 11;
inline constexpr uint32_t ZES_ENGINE_GROUP_RENDER_ALL = 12;
inline constexpr uint32_t ZES_ENGINE_GROUP_3D_ALL = 13;
inline constexpr uint32_t ZES_ENGINE_GROUP_MEDIA_CODEC_SINGLE = 14;

inline constexpr uint32_t ZES_FAN_SPEED_UNITS_RPM = 0;
inline constexpr uint32_t ZES_FAN_SPEED_UNITS_PERCENT = 1;

inline constexpr uint32_t ZES_FREQ_DOMAIN_GPU = 0;
inline constexpr uint32_t ZES_FREQ_DOMAIN_MEMORY = 1;
inline constexpr uint32_t ZES_FREQ_DOMAIN_MEDIA = 2;

inline constexpr uint32_t ZES_FREQ_THROTTLE_REASON_FLAG_AVE_PWR_CAP = 0x1;
inline constexpr uint32_t ZES_FREQ_THROTTLE_REASON_FLAG_BURST_PWR_CAP = 0x2;
inline constexpr uint32_t ZES_FREQ_THROTTLE_REASON_FLAG_CURRENT_LIMIT = 0x4;
inline constexpr uint32_t ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT = 0x8;
inline constexpr uint32_t ZES_FREQ_THROTTLE_REASON_FLAG_PSU_ALERT = 0x10;
inline constexpr uint32_t ZES_FREQ_THROTTLE_REASON_FLAG_SW_RANGE = 0x20;
inline constexpr uint32_t ZES_FREQ_THROTTLE_REASON_FLAG_HW_RANGE = 0x40;

inline constexpr uint32_t ZES_MEM_LOC_DEVICE = 1;

inline constexpr uint32_t ZES_POWER_DOMAIN_UNKNOWN = 0;
inline constexpr uint32_t ZES_POWER_DOMAIN_CARD = 1;
inline constexpr uint32_t ZES_POWER_DOMAIN_PACKAGE = 2;
inline constexpr uint32_t ZES_POWER_DOMAIN_STACK = 3;
inline constexpr uint32_t ZES_POWER_DOMAIN_GPU = 5;

inline constexpr uint32_t ZES_TEMP_SENSORS_GLOBAL = 0;
inline constexpr uint32_t ZES_TEMP_SENSORS_GPU = 1;
inline constexpr uint32_t ZES_TEMP_SENSORS_MEMORY = 2;
inline constexpr uint32_t ZES_TEMP_SENSORS_GPU_BOARD = 6;
inline constexpr uint32_t ZES_TEMP_SENSORS_VOLTAGE_REGULATOR = 8;

struct zes_uuid_t {
  uint8_t id[16];
};

struct ze_device_properties_t {
  uint32_t stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES;
  void* pNext;
  uint32_t type;
  uint32_t vendorId;
  uint32_t deviceId;
  uint32_t flags;
  uint32_t subdeviceId;
  uint32_t coreClockRate;
  uint64_t maxMemAllocSize;
  uint32_t maxHardwareContexts;
  uint32_t maxCommandQueuePriority;
  uint32_t numThreadsPerEU;
  uint32_t physicalEUSimdWidth;
  uint32_t numEUsPerSubslice;
  uint32_t numSubslicesPerSlice;
  uint32_t numSlices;
  uint64_t timerResolution;
  uint32_t timestampValidBits;
  uint32_t kernelTimestampValidBits;
  zes_uuid_t uuid;
  char name[256];
};

struct zes_device_properties_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_DEVICE_PROPERTIES;
  void* pNext;
  ze_device_properties_t core;
  uint32_t numSubdevices;
  char serialNumber[64];
  char boardNumber[64];
  char brandName[64];
  char modelName[64];
  char vendorName[64];
  char driverVersion[64];
};

struct zes_device_ext_properties_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_DEVICE_EXT_PROPERTIES;
  void* pNext;
  zes_uuid_t uuid;
  uint32_t type;
  uint32_t flags;
};

struct zes_pci_address_t {
  uint32_t domain;
  uint32_t bus;
  uint32_t device;
  uint32_t function;
};

struct zes_pci_speed_t {
  int32_t gen;
  int32_t width;
  int64_t maxBandwidth;
};

struct zes_pci_properties_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_PCI_PROPERTIES;
  void* pNext;
  zes_pci_address_t address;
  zes_pci_speed_t maxSpeed;
  ze_bool_t haveBandwidthCounters;
  ze_bool_t havePacketCounters;
  ze_bool_t haveReplayCounters;
};

struct zes_engine_properties_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_ENGINE_PROPERTIES;
  void* pNext;
  uint32_t type;
  ze_bool_t onSubdevice;
  uint32_t subdeviceId;
};

struct zes_engine_stats_t {
  uint64_t activeTime;
  uint64_t timestamp;
};

struct zes_fan_properties_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_FAN_PROPERTIES;
  void* pNext;
  ze_bool_t onSubdevice;
  uint32_t subdeviceId;
  ze_bool_t canControl;
  uint32_t supportedModes;
  uint32_t supportedUnits;  // Bit N stands for unit N.
  int32_t maxRPM;
  int32_t maxPoints;
};

struct zes_freq_properties_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_FREQ_PROPERTIES;
  void* pNext;
  uint32_t type;
  ze_bool_t onSubdevice;
  uint32_t subdeviceId;
  ze_bool_t canControl;
  ze_bool_t isThrottleEventSupported;
  double min;
  double max;
};

// Volts and megahertz; negative if unknown.
struct zes_freq_state_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_FREQ_STATE;
  const void* pNext;
  double currentVoltage;
  double request;
  double tdp;
  double efficient;
  double actual;
  uint32_t throttleReasons;
};

struct zes_mem_properties_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_MEM_PROPERTIES;
  void* pNext;
  uint32_t type;
  ze_bool_t onSubdevice;
  uint32_t subdeviceId;
  uint32_t location;
  uint64_t physicalSize;
  int32_t busWidth;
  int32_t numChannels;
};

struct zes_mem_state_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_MEM_STATE;
  const void* pNext;
  uint32_t health;
  uint64_t free;
  uint64_t size;
};

struct zes_power_properties_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_POWER_PROPERTIES;
  void* pNext;
  ze_bool_t onSubdevice;
  uint32_t subdeviceId;
  ze_bool_t canControl;
  ze_bool_t isEnergyThresholdSupported;
  int32_t defaultLimit;
  int32_t minLimit;
  int32_t maxLimit;
};

struct zes_power_limit_ext_desc_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_POWER_LIMIT_EXT_DESC;
  const void* pNext;
  uint32_t level;
  uint32_t source;
  uint32_t limitUnit;
  ze_bool_t enabledStateLocked;
  ze_bool_t enabled;
  ze_bool_t intervalValueLocked;
  int32_t interval;
  ze_bool_t limitValueLocked;
  int32_t limit;
};

struct zes_power_ext_properties_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_POWER_EXT_PROPERTIES;
  void* pNext;
  uint32_t domain;
  zes_power_limit_ext_desc_t* defaultLimit;
};

// Microjoules and microseconds.
struct zes_power_energy_counter_t {
  uint64_t energy;
  uint64_t timestamp;
};

struct zes_temp_properties_t {
  uint32_t stype = ZES_STRUCTURE_TYPE_TEMP_PROPERTIES;
  void* pNext;
  uint32_t type;
  ze_bool_t onSubdevice;
  uint32_t subdeviceId;
  double maxTemperature;
  ze_bool_t isCriticalTempSupported;
  ze_bool_t isThreshold1Supported;
  ze_bool_t isThreshold2Supported;
};

static_assert(sizeof(zes_device_properties_t) == 776 && sizeof(zes_pci_properties_t) == 56 &&
              sizeof(zes_engine_properties_t) == 32 && sizeof(zes_fan_properties_t) == 48 &&
              sizeof(zes_freq_properties_t) == 48 && sizeof(zes_freq_state_t) == 64 &&
              sizeof(zes_mem_properties_t) == 48 && sizeof(zes_mem_state_t) == 40 &&
              sizeof(zes_power_properties_t) == 40 && sizeof(zes_temp_properties_t) == 48);

}  // namespace gpukit::level_zero

#endif  // GPUKIT_HAL_LEVEL_ZERO_ABI_H_
