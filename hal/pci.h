// PCI addresses and ids, spelt the same way by every source so that their reports merge.

#ifndef GPUKIT_HAL_PCI_H_
#define GPUKIT_HAL_PCI_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpukit {

inline constexpr uint16_t kAmdVendorId = 0x1002;
inline constexpr uint16_t kIntelVendorId = 0x8086;
inline constexpr uint16_t kNvidiaVendorId = 0x10de;

// "0000:03:00.0".
std::string PciAddress(uint32_t domain, uint32_t bus, uint32_t device, uint32_t function);

// Takes either letter case and a domain of any length, or none. Returns PciAddress's spelling.
std::optional<std::string> ParsePciAddress(std::string_view text);

// "1002:73bf".
std::string PciId(uint16_t vendor, uint16_t device);

// "amd", "intel", "nvidia" and so on; for an unknown vendor, its four hexadecimal digits.
std::string VendorName(uint16_t vendor);

// Whether this is the display of a server's management controller, which is no GPU.
bool IsManagementDisplay(uint16_t vendor, uint16_t device);

}  // namespace gpukit

#endif  // GPUKIT_HAL_PCI_H_
