// The GPUs among the display devices, as the registry describes them. The three sources of Windows
// all start from this list, so that they give a GPU the same id.

#ifndef GPUKIT_HAL_WINDOWS_ADAPTERS_H_
#define GPUKIT_HAL_WINDOWS_ADAPTERS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/report.h"
#include "hal/windows/names.h"
#include "hal/windows/system.h"

namespace gpukit::windows {

struct Adapter {
  std::string pnp_id;  // In upper case.
  PciModel model;
  Identity identity;
  std::optional<int> ordinal;  // Set if the location is unknown; the id is then a stand-in.
  std::optional<uint64_t> memory_bytes;
  uint32_t problem_code = 0;

  bool operator==(const Adapter&) const = default;
};

// Leaves out what is no GPU: remote and USB displays, and servers' consoles.
std::vector<Adapter> DescribeAdapters(System& system, std::vector<DisplayDevice> devices);
absl::StatusOr<std::vector<Adapter>> PresentAdapters(System& system);

// The one of `adapters` that is a `model`; null if there are none or several.
const Adapter* OnlyOfModel(std::span<const Adapter> adapters, PciModel model);

// Whether a 32-bit memory size is a driver's way to say "too large for this field".
bool IsSaturated(uint32_t bytes);

// Lists the adapter, with the registry's memory size.
DeviceReport ListingReport(const Adapter& adapter, Source source);

// Adds to the GPU with this id. It names no vendor, lest it pass for a GPU that an adapter of
// unknown location could be.
DeviceReport SupplementReport(const std::string& id, Source source);

}  // namespace gpukit::windows

#endif  // GPUKIT_HAL_WINDOWS_ADAPTERS_H_
