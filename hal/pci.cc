#include "hal/pci.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace gpukit {

std::string PciAddress(uint32_t domain, uint32_t bus, uint32_t device, uint32_t function) {
  return absl::StrFormat("%04x:%02x:%02x.%x", domain, bus, device, function);
}

std::optional<std::string> ParsePciAddress(std::string_view text) {
  const size_t dot = text.find('.');
  if (dot == std::string_view::npos) return std::nullopt;
  std::vector<std::string_view> parts = absl::StrSplit(text.substr(0, dot), ':');
  if (parts.size() == 2) parts.insert(parts.begin(), "0");
  parts.push_back(text.substr(dot + 1));

  constexpr std::array<uint32_t, 4> kLargest = {UINT32_MAX, 0xff, 0x1f, 7};
  std::array<uint32_t, 4> numbers{};
  if (parts.size() != numbers.size()) return std::nullopt;
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (!absl::SimpleHexAtoi(parts[i], &numbers[i]) || numbers[i] > kLargest[i]) {
      return std::nullopt;
    }
  }
  return PciAddress(numbers[0], numbers[1], numbers[2], numbers[3]);
}

std::string PciId(uint16_t vendor, uint16_t device) {
  return absl::StrFormat("%04x:%04x", vendor, device);
}

std::string VendorName(uint16_t vendor) {
  constexpr std::pair<uint16_t, std::string_view> kNames[] = {
      {kAmdVendorId, "amd"}, {kIntelVendorId, "intel"}, {kNvidiaVendorId, "nvidia"},
      {0x106b, "apple"},     {0x1414, "microsoft"},     {0x15ad, "vmware"},
      {0x1af4, "virtio"},    {0x1ed5, "moorethreads"},  {0x5143, "qualcomm"},
  };
  for (const auto& [id, name] : kNames) {
    if (id == vendor) return std::string(name);
  }
  return absl::StrFormat("%04x", vendor);
}

bool IsManagementDisplay(uint16_t vendor, uint16_t device) {
  constexpr uint16_t kVendors[] = {
      0x102b,  // Matrox G200, the core in iDRAC, iLO and others
      0x18ca,  // XGI Volari
      0x1a03,  // ASPEED
  };
  constexpr std::pair<uint16_t, uint16_t> kDevices[] = {
      {kAmdVendorId, 0x4752},  // Rage XL
      {kAmdVendorId, 0x515e},  // ES1000
      {0x19e5, 0x1711},        // Huawei iBMC
      {0x1013, 0x00b8},        // The Cirrus frame buffer of hypervisors
      {0x1234, 0x1111},        // QEMU's standard VGA
      {0x1d0f, 0x1111},        // The same on Amazon EC2
      {0x1414, 0x5353},        // Hyper-V's console
  };
  return std::ranges::count(kVendors, vendor) > 0 ||
         std::ranges::count(kDevices, std::pair(vendor, device)) > 0;
}

}  // namespace gpukit
