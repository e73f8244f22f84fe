// The methods of System that need no state, which says what each does.

#ifndef GPUKIT_HAL_WINDOWS_NATIVE_CALLS_H_
#define GPUKIT_HAL_WINDOWS_NATIVE_CALLS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "hal/windows/system.h"

namespace gpukit::windows::native {

absl::StatusOr<std::vector<DisplayDevice>> DisplayDevices();
std::optional<RegistryValue> ReadRegistry(const std::string& key, const char* name);
std::vector<std::string> RegistrySubkeys(const std::string& key);
absl::StatusOr<KernelAdapter> DescribeLuid(uint64_t luid);
absl::StatusOr<std::vector<WmiRow>> QueryWmi(const std::string& class_name,
                                             std::span<const char* const> properties);
absl::StatusOr<std::unique_ptr<CounterQuery>> OpenCounters(std::span<const char* const> paths);

inline absl::Status Failure(std::string_view what, uint32_t code) {
  return absl::UnavailableError(
      absl::StrCat(what, " failed with 0x", absl::Hex(code, absl::kZeroPad8)));
}

}  // namespace gpukit::windows::native

#endif  // GPUKIT_HAL_WINDOWS_NATIVE_CALLS_H_
