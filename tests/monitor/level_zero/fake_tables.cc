// Makes the fake a driver: a real loader fetches its functions through these tables. The slots are
// those of ze_ddi.h and zes_ddi.h.

#include <cstdint>

#include "tests/monitor/level_zero/fake_sysman.h"

namespace gpukit::level_zero {
namespace {

// The tables of older loaders end before the slots of zesInit and its kin.
constexpr uint32_t kVersionWithZesInit = 0x10005;

template <typename Function>
void Put(void** table, int slot, Function* function) {
  table[slot] = reinterpret_cast<void*>(function);
}

}  // namespace

#define GPUKIT_TABLE(name)                                                      \
  extern "C" ze_result_t name##ProcAddrTable([[maybe_unused]] uint32_t version, \
                                             [[maybe_unused]] void** table)

GPUKIT_TABLE(zeGetGlobal) {
  Put(table, 0, zeInit);
  return ZE_RESULT_SUCCESS;
}

GPUKIT_TABLE(zeGetDriver) {
  Put(table, 0, zeDriverGet);
  return ZE_RESULT_SUCCESS;
}

GPUKIT_TABLE(zeGetDevice) {
  Put(table, 0, zeDeviceGet);
  return ZE_RESULT_SUCCESS;
}

GPUKIT_TABLE(zesGetGlobal) {
  Put(table, 0, zesInit);
  return ZE_RESULT_SUCCESS;
}

GPUKIT_TABLE(zesGetDriver) {
  if (version >= kVersionWithZesInit) Put(table, 2, zesDriverGet);
  return ZE_RESULT_SUCCESS;
}

GPUKIT_TABLE(zesGetDevice) {
  Put(table, 0, zesDeviceGetProperties);
  Put(table, 4, zesDevicePciGetProperties);
  Put(table, 9, zesDeviceEnumEngineGroups);
  Put(table, 12, zesDeviceEnumFans);
  Put(table, 14, zesDeviceEnumFrequencyDomains);
  Put(table, 16, zesDeviceEnumMemoryModules);
  Put(table, 18, zesDeviceEnumPowerDomains);
  Put(table, 24, zesDeviceEnumTemperatureSensors);
  if (version >= kVersionWithZesInit) Put(table, 29, zesDeviceGet);
  return ZE_RESULT_SUCCESS;
}

#define GPUKIT_FAMILY_TABLE(name, describe, read_slot, read) \
  GPUKIT_TABLE(name) {                                       \
    Put(table, 0, describe);                                 \
    Put(table, read_slot, read);                             \
    return ZE_RESULT_SUCCESS;                                \
  }

GPUKIT_FAMILY_TABLE(zesGetEngine, zesEngineGetProperties, 1, zesEngineGetActivity)
GPUKIT_FAMILY_TABLE(zesGetFan, zesFanGetProperties, 5, zesFanGetState)
GPUKIT_FAMILY_TABLE(zesGetFrequency, zesFrequencyGetProperties, 4, zesFrequencyGetState)
GPUKIT_FAMILY_TABLE(zesGetMemory, zesMemoryGetProperties, 1, zesMemoryGetState)
GPUKIT_FAMILY_TABLE(zesGetPower, zesPowerGetProperties, 1, zesPowerGetEnergyCounter)
GPUKIT_FAMILY_TABLE(zesGetTemperature, zesTemperatureGetProperties, 3, zesTemperatureGetState)

// Loader 1.8 rejects a driver that lacks any of its tables.
#define GPUKIT_EMPTY_TABLE(name) \
  GPUKIT_TABLE(name) { return ZE_RESULT_SUCCESS; }

GPUKIT_EMPTY_TABLE(zeGetCommandList)
GPUKIT_EMPTY_TABLE(zeGetCommandQueue)
GPUKIT_EMPTY_TABLE(zeGetContext)
GPUKIT_EMPTY_TABLE(zeGetDeviceExp)
GPUKIT_EMPTY_TABLE(zeGetEventExp)
GPUKIT_EMPTY_TABLE(zeGetEventPool)
GPUKIT_EMPTY_TABLE(zeGetEvent)
GPUKIT_EMPTY_TABLE(zeGetFabricEdgeExp)
GPUKIT_EMPTY_TABLE(zeGetFabricVertexExp)
GPUKIT_EMPTY_TABLE(zeGetFence)
GPUKIT_EMPTY_TABLE(zeGetImageExp)
GPUKIT_EMPTY_TABLE(zeGetImage)
GPUKIT_EMPTY_TABLE(zeGetKernelExp)
GPUKIT_EMPTY_TABLE(zeGetKernel)
GPUKIT_EMPTY_TABLE(zeGetMem)
GPUKIT_EMPTY_TABLE(zeGetModuleBuildLog)
GPUKIT_EMPTY_TABLE(zeGetModule)
GPUKIT_EMPTY_TABLE(zeGetPhysicalMem)
GPUKIT_EMPTY_TABLE(zeGetSampler)
GPUKIT_EMPTY_TABLE(zeGetVirtualMem)
GPUKIT_EMPTY_TABLE(zesGetDiagnostics)
GPUKIT_EMPTY_TABLE(zesGetFabricPort)
GPUKIT_EMPTY_TABLE(zesGetFirmware)
GPUKIT_EMPTY_TABLE(zesGetLed)
GPUKIT_EMPTY_TABLE(zesGetPerformanceFactor)
GPUKIT_EMPTY_TABLE(zesGetPsu)
GPUKIT_EMPTY_TABLE(zesGetRas)
GPUKIT_EMPTY_TABLE(zesGetScheduler)
GPUKIT_EMPTY_TABLE(zesGetStandby)
GPUKIT_EMPTY_TABLE(zetGetCommandList)
GPUKIT_EMPTY_TABLE(zetGetContext)
GPUKIT_EMPTY_TABLE(zetGetDebug)
GPUKIT_EMPTY_TABLE(zetGetDevice)
GPUKIT_EMPTY_TABLE(zetGetKernel)
GPUKIT_EMPTY_TABLE(zetGetMetricGroupExp)
GPUKIT_EMPTY_TABLE(zetGetMetricGroup)
GPUKIT_EMPTY_TABLE(zetGetMetric)
GPUKIT_EMPTY_TABLE(zetGetMetricQueryPool)
GPUKIT_EMPTY_TABLE(zetGetMetricQuery)
GPUKIT_EMPTY_TABLE(zetGetMetricStreamer)
GPUKIT_EMPTY_TABLE(zetGetModule)
GPUKIT_EMPTY_TABLE(zetGetTracerExp)

}  // namespace gpukit::level_zero
