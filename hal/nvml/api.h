// NVML's functions. Each may be missing, and then returns NVML_ERROR_FUNCTION_NOT_FOUND.

#ifndef GPUKIT_HAL_NVML_API_H_
#define GPUKIT_HAL_NVML_API_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "hal/nvml/abi.h"
#include "hal/vendor_library/optional_function.h"
#include "platform/dynamic_library.h"

namespace gpukit::nvml {

#define GPUKIT_FUNCTION(name, ...)                                                  \
  OptionalFunction<NVML_ERROR_FUNCTION_NOT_FOUND __VA_OPT__(, ) __VA_ARGS__> name { \
    library, #name, &activity->calls                                                \
  }

// What a waiting sample can see of NVML's work.
struct Activity {
  class Starting {
   public:
    explicit Starting(Activity& activity) : activity_(activity) { ++activity_.starting; }
    Starting(const Starting&) = delete;
    Starting& operator=(const Starting&) = delete;
    ~Starting() { --activity_.starting; }

   private:
    Activity& activity_;
  };

  std::atomic<uint64_t> calls = 0;
  std::atomic<int> starting = 0;
};

// Thread-safe, as NVML is.
struct Api {
  DynamicLibrary library;
  std::shared_ptr<Activity> activity;

  GPUKIT_FUNCTION(nvmlInit_v2);
  GPUKIT_FUNCTION(nvmlShutdown);
  GPUKIT_FUNCTION(nvmlSystemGetDriverVersion, char*, uint32_t);
  GPUKIT_FUNCTION(nvmlSystemGetProcessName, uint32_t, char*, uint32_t);
  GPUKIT_FUNCTION(nvmlDeviceGetCount_v2, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetHandleByIndex_v2, uint32_t, nvmlDevice_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetHandleByPciBusId_v2, const char*, nvmlDevice_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetPciInfo_v3, nvmlDevice_t, nvmlPciInfo_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetName, nvmlDevice_t, char*, uint32_t);
  GPUKIT_FUNCTION(nvmlDeviceGetUUID, nvmlDevice_t, char*, uint32_t);

  GPUKIT_FUNCTION(nvmlDeviceGetUtilizationRates, nvmlDevice_t, nvmlUtilization_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetEncoderUtilization, nvmlDevice_t, uint32_t*, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetDecoderUtilization, nvmlDevice_t, uint32_t*, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetMemoryInfo_v2, nvmlDevice_t, nvmlMemory_v2_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetMemoryInfo, nvmlDevice_t, nvmlMemory_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetTemperatureV, nvmlDevice_t, nvmlTemperature_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetTemperature, nvmlDevice_t, uint32_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetFieldValues, nvmlDevice_t, int32_t, nvmlFieldValue_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetPowerUsage, nvmlDevice_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetEnforcedPowerLimit, nvmlDevice_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetTotalEnergyConsumption, nvmlDevice_t, uint64_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetClockInfo, nvmlDevice_t, uint32_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetMaxClockInfo, nvmlDevice_t, uint32_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetCurrentClocksEventReasons, nvmlDevice_t, uint64_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetCurrentClocksThrottleReasons, nvmlDevice_t, uint64_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetNumFans, nvmlDevice_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetFanSpeed_v2, nvmlDevice_t, uint32_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetFanSpeed, nvmlDevice_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetFanSpeedRPM, nvmlDevice_t, nvmlFanSpeedInfo_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetCurrPcieLinkGeneration, nvmlDevice_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetCurrPcieLinkWidth, nvmlDevice_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetMaxPcieLinkWidth, nvmlDevice_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetPcieThroughput, nvmlDevice_t, uint32_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetRemappedRows, nvmlDevice_t, uint32_t*, uint32_t*, uint32_t*,
                  uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetTotalEccErrors, nvmlDevice_t, uint32_t, uint32_t, uint64_t*);

  GPUKIT_FUNCTION(nvmlDeviceGetMigMode, nvmlDevice_t, uint32_t*, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetGpuInstanceId, nvmlDevice_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetMaxMigDeviceCount, nvmlDevice_t, uint32_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetMigDeviceHandleByIndex, nvmlDevice_t, uint32_t, nvmlDevice_t*);

  GPUKIT_FUNCTION(nvmlDeviceGetComputeRunningProcesses_v3, nvmlDevice_t, uint32_t*,
                  nvmlProcessInfo_v2_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetComputeRunningProcesses_v2, nvmlDevice_t, uint32_t*,
                  nvmlProcessInfo_v2_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetComputeRunningProcesses, nvmlDevice_t, uint32_t*,
                  nvmlProcessInfo_v1_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetGraphicsRunningProcesses_v3, nvmlDevice_t, uint32_t*,
                  nvmlProcessInfo_v2_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetGraphicsRunningProcesses_v2, nvmlDevice_t, uint32_t*,
                  nvmlProcessInfo_v2_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetGraphicsRunningProcesses, nvmlDevice_t, uint32_t*,
                  nvmlProcessInfo_v1_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetMPSComputeRunningProcesses_v3, nvmlDevice_t, uint32_t*,
                  nvmlProcessInfo_v2_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetMPSComputeRunningProcesses_v2, nvmlDevice_t, uint32_t*,
                  nvmlProcessInfo_v2_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetMPSComputeRunningProcesses, nvmlDevice_t, uint32_t*,
                  nvmlProcessInfo_v1_t*);
  GPUKIT_FUNCTION(nvmlDeviceGetProcessUtilization, nvmlDevice_t, nvmlProcessUtilizationSample_t*,
                  uint32_t*, uint64_t);

  GPUKIT_FUNCTION(nvmlGpmQueryDeviceSupport, nvmlDevice_t, nvmlGpmSupport_t*);
  GPUKIT_FUNCTION(nvmlGpmSampleAlloc, nvmlGpmSample_t*);
  GPUKIT_FUNCTION(nvmlGpmSampleFree, nvmlGpmSample_t);
  GPUKIT_FUNCTION(nvmlGpmSampleGet, nvmlDevice_t, nvmlGpmSample_t);
  GPUKIT_FUNCTION(nvmlGpmMigSampleGet, nvmlDevice_t, uint32_t, nvmlGpmSample_t);
  GPUKIT_FUNCTION(nvmlGpmMetricsGet, nvmlGpmMetricsGet_t*);

  GPUKIT_FUNCTION(nvmlEventSetCreate, nvmlEventSet_t*);
  GPUKIT_FUNCTION(nvmlEventSetFree, nvmlEventSet_t);
  GPUKIT_FUNCTION(nvmlDeviceRegisterEvents, nvmlDevice_t, uint64_t, nvmlEventSet_t);
  GPUKIT_FUNCTION(nvmlEventSetWait_v2, nvmlEventSet_t, nvmlEventData_t*, uint32_t);
};

#undef GPUKIT_FUNCTION

// Drivers' counts of GPUs, fans and MIG instances are cut off here.
inline constexpr uint32_t kMostHandles = 256;

// Whether the driver or the GPU has no such thing, as against a call that went wrong.
inline bool IsUnsupported(nvmlReturn_t result) {
  return result == NVML_ERROR_NOT_SUPPORTED || result == NVML_ERROR_FUNCTION_NOT_FOUND;
}

inline bool MeansDeadGpu(nvmlReturn_t result) {
  return result == NVML_ERROR_GPU_IS_LOST || result == NVML_ERROR_RESET_REQUIRED ||
         result == NVML_ERROR_INSUFFICIENT_POWER || result == NVML_ERROR_UNKNOWN;
}

inline bool MeansDriverGone(nvmlReturn_t result) {
  return result == NVML_ERROR_UNINITIALIZED || result == NVML_ERROR_DRIVER_NOT_LOADED ||
         result == NVML_ERROR_LIB_RM_VERSION_MISMATCH;
}

// A failure in words, for the user.
std::string Explain(nvmlReturn_t result);

// Empty if NVML does not tell. They take the handle of a GPU or of a MIG instance.
std::string NameOf(const Api& api, nvmlDevice_t device);
std::string UuidOf(const Api& api, nvmlDevice_t device);

}  // namespace gpukit::nvml

#endif  // GPUKIT_HAL_NVML_API_H_
