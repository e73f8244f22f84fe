// The functions of fake_sysman.cc, for the tables that a real loader asks for.

#ifndef GPUKIT_TESTS_MONITOR_LEVEL_ZERO_FAKE_SYSMAN_H_
#define GPUKIT_TESTS_MONITOR_LEVEL_ZERO_FAKE_SYSMAN_H_

#include <cstdint>

#include "hal/level_zero/abi.h"

namespace gpukit::level_zero {
extern "C" {

GPUKIT_EXPORT ze_result_t zesInit(uint32_t flags);
GPUKIT_EXPORT ze_result_t zesDriverGet(uint32_t* count, Handle* drivers);
GPUKIT_EXPORT ze_result_t zesDeviceGet(Handle driver, uint32_t* count, Handle* devices);
GPUKIT_EXPORT ze_result_t zeInit(uint32_t flags);
GPUKIT_EXPORT ze_result_t zeDriverGet(uint32_t* count, Handle* drivers);
GPUKIT_EXPORT ze_result_t zeDeviceGet(Handle driver, uint32_t* count, Handle* devices);
GPUKIT_EXPORT ze_result_t zesDeviceGetProperties(Handle device, zes_device_properties_t* out);
GPUKIT_EXPORT ze_result_t zesDevicePciGetProperties(Handle device, zes_pci_properties_t* out);
GPUKIT_EXPORT ze_result_t zesDeviceEnumTemperatureSensors(Handle device, uint32_t* count,
                                                          Handle* out);
GPUKIT_EXPORT ze_result_t zesTemperatureGetProperties(Handle sensor, zes_temp_properties_t* out);
GPUKIT_EXPORT ze_result_t zesTemperatureGetState(Handle sensor, double* out);
GPUKIT_EXPORT ze_result_t zesDeviceEnumPowerDomains(Handle device, uint32_t* count, Handle* out);
GPUKIT_EXPORT ze_result_t zesPowerGetProperties(Handle domain, zes_power_properties_t* out);
GPUKIT_EXPORT ze_result_t zesPowerGetEnergyCounter(Handle domain, zes_power_energy_counter_t* out);
GPUKIT_EXPORT ze_result_t zesDeviceEnumMemoryModules(Handle device, uint32_t* count, Handle* out);
GPUKIT_EXPORT ze_result_t zesMemoryGetProperties(Handle memory, zes_mem_properties_t* out);
GPUKIT_EXPORT ze_result_t zesMemoryGetState(Handle memory, zes_mem_state_t* out);
GPUKIT_EXPORT ze_result_t zesDeviceEnumEngineGroups(Handle device, uint32_t* count, Handle* out);
GPUKIT_EXPORT ze_result_t zesEngineGetProperties(Handle engine, zes_engine_properties_t* out);
GPUKIT_EXPORT ze_result_t zesEngineGetActivity(Handle engine, zes_engine_stats_t* out);
GPUKIT_EXPORT ze_result_t zesDeviceEnumFrequencyDomains(Handle device, uint32_t* count,
                                                        Handle* out);
GPUKIT_EXPORT ze_result_t zesFrequencyGetProperties(Handle domain, zes_freq_properties_t* out);
GPUKIT_EXPORT ze_result_t zesFrequencyGetState(Handle domain, zes_freq_state_t* out);
GPUKIT_EXPORT ze_result_t zesDeviceEnumFans(Handle device, uint32_t* count, Handle* out);
GPUKIT_EXPORT ze_result_t zesFanGetProperties(Handle fan, zes_fan_properties_t* out);
GPUKIT_EXPORT ze_result_t zesFanGetState(Handle fan, uint32_t unit, int32_t* out);

}  // extern "C"
}  // namespace gpukit::level_zero

#endif  // GPUKIT_TESTS_MONITOR_LEVEL_ZERO_FAKE_SYSMAN_H_
