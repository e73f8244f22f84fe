#include "hal/nvml/api.h"

#include "hal/vendor_library/readings.h"

namespace gpukit::nvml {

std::string Explain(nvmlReturn_t result) {
  switch (result) {
    case NVML_ERROR_NOT_SUPPORTED:
      return "NVML does not support this on this GPU";
    case NVML_ERROR_FUNCTION_NOT_FOUND:
      return "this driver's NVML lacks the function";
    case NVML_ERROR_NO_PERMISSION:
      return "NVML denies this user access";
    case NVML_ERROR_OPERATING_SYSTEM:
      return "the operating system keeps NVML from the GPU";
    case NVML_ERROR_INSUFFICIENT_POWER:
      return "the GPU's power cables are not attached properly";
    case NVML_ERROR_DRIVER_NOT_LOADED:
      return "NVIDIA's kernel driver is not loaded";
    case NVML_ERROR_GPU_IS_LOST:
      return "the GPU is lost";
    case NVML_ERROR_RESET_REQUIRED:
      return "the GPU needs a reset";
    case NVML_ERROR_LIB_RM_VERSION_MISMATCH:
      return "NVML and NVIDIA's kernel driver differ in version";
    default:
      return "NVML failed with error " + std::to_string(result);
  }
}

std::string NameOf(const Api& api, nvmlDevice_t device) {
  char text[NVML_DEVICE_NAME_V2_BUFFER_SIZE] = {};
  return api.nvmlDeviceGetName(device, text, sizeof(text)) == NVML_SUCCESS ? BufferText(text) : "";
}

std::string UuidOf(const Api& api, nvmlDevice_t device) {
  char text[NVML_DEVICE_UUID_V2_BUFFER_SIZE] = {};
  return api.nvmlDeviceGetUUID(device, text, sizeof(text)) == NVML_SUCCESS ? BufferText(text) : "";
}

}  // namespace gpukit::nvml
