// The identifiers of Windows that have facts written into them. All take any letter case.

#ifndef GPUKIT_HAL_WINDOWS_NAMES_H_
#define GPUKIT_HAL_WINDOWS_NAMES_H_

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpukit::windows {

struct PciModel {
  uint16_t vendor = 0;
  uint16_t device = 0;

  auto operator<=>(const PciModel&) const = default;
};

// "PCI\VEN_10DE&DEV_1402&...". Nothing for a device on another bus.
std::optional<PciModel> ParsePnpId(std::string_view pnp_id);

// Whether a driver's MatchingDeviceId, such as "pci\ven_1002&dev_73ff&rev_c1", names the model of
// this device.
bool MatchesDevice(std::string_view matching_id, std::string_view pnp_id);

// Returns the PCI address. Takes the stored form, "@pci.sys,#65536;PCI bus %1, device %2, function
// %3;(1,0,0)", and the displayed one in any language, "PCI-Bus 1, Gerät 0, Funktion 0".
std::optional<std::string> ParseLocationInformation(std::string_view text);

// As above, from numbers. Windows keeps the segment in the upper bits of the bus.
std::optional<std::string> LocationAddress(uint32_t bus, uint32_t device, uint32_t function);

// "pid_900_luid_0x00000000_0x0000C3CB_phys_0_eng_3_engtype_VideoDecode". The memory counters lack
// the engine, and an adapter's also lack the pid.
struct CounterInstance {
  std::optional<uint32_t> pid;
  uint64_t luid = 0;
  uint32_t physical_adapter = 0;
  std::optional<uint32_t> engine;
  std::string engine_type;  // In snake_case: "3d", "video_decode", "compute_0".
};
std::optional<CounterInstance> ParseCounterInstance(std::string_view name);

}  // namespace gpukit::windows

#endif  // GPUKIT_HAL_WINDOWS_NAMES_H_
