#include "hal/level_zero/loader.h"

#include <algorithm>
#include <cstddef>

#include "absl/status/status.h"

namespace gpukit::level_zero {
namespace {

absl::Status Failure(const std::string& what, ze_result_t result) {
  if (IsUnsupported(result)) return absl::NotFoundError("Level Zero has no driver with Sysman");
  return absl::UnavailableError("Sysman cannot " + what + ": " + Explain(result));
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Loader>> Loader::Start(const DynamicLibrary& library,
                                                            bool allow_legacy) {
  const Api api = {library};
  const bool modern =
      api.zesInit.exists() && api.zesDriverGet.exists() && api.zesDeviceGet.exists();
  if (modern) {
    const ze_result_t result = api.zesInit(0);
    if (result == ZE_RESULT_SUCCESS) return std::make_shared<const Loader>(api, /*legacy=*/false);
    // A new loader may have an old driver behind it. Any other failure is the driver's own.
    if (!IsUnsupported(result) || !allow_legacy) return Failure("start", result);
  } else if (!allow_legacy) {
    return absl::NotFoundError(
        "this Level Zero loader lacks zesInit, and ZES_ENABLE_SYSMAN is not 1");
  }
  const ze_result_t result = api.zeInit(ZE_INIT_FLAG_GPU_ONLY);
  if (result != ZE_RESULT_SUCCESS) return Failure("start", result);
  return std::make_shared<const Loader>(api, /*legacy=*/true);
}

absl::StatusOr<std::vector<Handle>> Loader::ListDevices() const {
  std::vector<Handle> drivers;
  ze_result_t failure = ListHandles(drivers, legacy_ ? api_.zeDriverGet : api_.zesDriverGet);
  std::vector<Handle> devices;
  for (Handle driver : drivers) {
    std::vector<Handle> more;
    const ze_result_t result =
        ListHandles(more, legacy_ ? api_.zeDeviceGet : api_.zesDeviceGet, driver);
    if (result != ZE_RESULT_SUCCESS) failure = result;
    more.resize(std::min<size_t>(more.size(), kMostHandles - devices.size()));
    devices.insert(devices.end(), more.begin(), more.end());
  }
  if (devices.empty() && failure != ZE_RESULT_SUCCESS) return Failure("list the GPUs", failure);
  return devices;
}

}  // namespace gpukit::level_zero
