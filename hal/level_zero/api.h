// The loader's functions. Each may be missing, and then returns
// ZE_RESULT_ERROR_UNSUPPORTED_FEATURE.

#ifndef GPUKIT_HAL_LEVEL_ZERO_API_H_
#define GPUKIT_HAL_LEVEL_ZERO_API_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "hal/level_zero/abi.h"
#include "hal/vendor_library/optional_function.h"
#include "platform/dynamic_library.h"

namespace gpukit::level_zero {

#define GPUKIT_FUNCTION(name, ...) \
  OptionalFunction<ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, __VA_ARGS__> name { library, #name }

// Thread-safe, as these functions are.
struct Api {
  DynamicLibrary library;

  GPUKIT_FUNCTION(zesInit, uint32_t);
  GPUKIT_FUNCTION(zesDriverGet, uint32_t*, Handle*);
  GPUKIT_FUNCTION(zesDeviceGet, Handle, uint32_t*, Handle*);

  GPUKIT_FUNCTION(zeInit, uint32_t);
  GPUKIT_FUNCTION(zeDriverGet, uint32_t*, Handle*);
  GPUKIT_FUNCTION(zeDeviceGet, Handle, uint32_t*, Handle*);

  GPUKIT_FUNCTION(zesDeviceGetProperties, Handle, zes_device_properties_t*);
  GPUKIT_FUNCTION(zesDevicePciGetProperties, Handle, zes_pci_properties_t*);

  GPUKIT_FUNCTION(zesDeviceEnumTemperatureSensors, Handle, uint32_t*, Handle*);
  GPUKIT_FUNCTION(zesTemperatureGetProperties, Handle, zes_temp_properties_t*);
  GPUKIT_FUNCTION(zesTemperatureGetState, Handle, double*);

  GPUKIT_FUNCTION(zesDeviceEnumPowerDomains, Handle, uint32_t*, Handle*);
  GPUKIT_FUNCTION(zesPowerGetProperties, Handle, zes_power_properties_t*);
  GPUKIT_FUNCTION(zesPowerGetEnergyCounter, Handle, zes_power_energy_counter_t*);

  GPUKIT_FUNCTION(zesDeviceEnumMemoryModules, Handle, uint32_t*, Handle*);
  GPUKIT_FUNCTION(zesMemoryGetProperties, Handle, zes_mem_properties_t*);
  GPUKIT_FUNCTION(zesMemoryGetState, Handle, zes_mem_state_t*);

  GPUKIT_FUNCTION(zesDeviceEnumEngineGroups, Handle, uint32_t*, Handle*);
  GPUKIT_FUNCTION(zesEngineGetProperties, Handle, zes_engine_properties_t*);
  GPUKIT_FUNCTION(zesEngineGetActivity, Handle, zes_engine_stats_t*);

  GPUKIT_FUNCTION(zesDeviceEnumFrequencyDomains, Handle, uint32_t*, Handle*);
  GPUKIT_FUNCTION(zesFrequencyGetProperties, Handle, zes_freq_properties_t*);
  GPUKIT_FUNCTION(zesFrequencyGetState, Handle, zes_freq_state_t*);

  GPUKIT_FUNCTION(zesDeviceEnumFans, Handle, uint32_t*, Handle*);
  GPUKIT_FUNCTION(zesFanGetProperties, Handle, zes_fan_properties_t*);
  GPUKIT_FUNCTION(zesFanGetState, Handle, uint32_t, int32_t*);
};

#undef GPUKIT_FUNCTION

inline constexpr uint32_t kMostHandles = 256;

// Asks `enumerate` for the count and then for at most kMostHandles handles, whatever the driver
// claims either time. Leaves `handles` empty on failure.
template <typename Function, typename... Parent>
ze_result_t ListHandles(std::vector<Handle>& handles, const Function& enumerate, Parent... parent) {
  handles.clear();
  uint32_t count = 0;
  ze_result_t result = enumerate(parent..., &count, nullptr);
  if (result != ZE_RESULT_SUCCESS || count == 0) return result;
  const uint32_t room = count = std::min(count, kMostHandles);
  handles.resize(room);
  result = enumerate(parent..., &count, handles.data());
  handles.resize(result == ZE_RESULT_SUCCESS ? std::min(count, room) : 0);
  std::erase(handles, nullptr);
  return result;
}

// Loaders answer UNINITIALIZED for a function that the driver behind them lacks.
inline bool IsUnsupported(ze_result_t result) {
  return result == ZE_RESULT_ERROR_UNSUPPORTED_FEATURE || result == ZE_RESULT_ERROR_UNINITIALIZED;
}

// A failure in words, for the user.
std::string Explain(ze_result_t result);

}  // namespace gpukit::level_zero

#endif  // GPUKIT_HAL_LEVEL_ZERO_API_H_
