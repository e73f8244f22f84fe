// Finds the GPUs in sysfs, from files that wake none.

#ifndef GPUKIT_HAL_LINUX_CARDS_H_
#define GPUKIT_HAL_LINUX_CARDS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/file.h"

namespace gpukit {

// Paths are relative to the root, the folder that holds sys and proc.
struct Card {
  std::string id;      // The PCI address; without one, the device's name.
  std::string driver;  // Empty if none is bound.
  std::string device_path;
  std::string drm_path;            // Empty if only the PCI bus shows it.
  std::vector<std::string> nodes;  // "card0", "renderD128".
  uint16_t vendor_id = 0;          // 0 unless it is a PCI device.
  uint16_t device_id = 0;
  std::optional<uint32_t> revision;

  bool operator==(const Card&) const = default;
};

// Every GPU that DRM, the PCI bus or a known platform driver shows, each once; or only one PCI
// vendor's.
std::vector<Card> ScanCards(const Directory& root, std::optional<uint16_t> vendor = {});

// Changes whenever a device appears, leaves, or gains or loses its DRM driver. Far cheaper than
// ScanCards.
std::vector<Directory::Entry> CardFingerprint(const Directory& root);

// Whether DRM fdinfo can tell who uses the card. NVIDIA's compute clients bypass DRM.
inline bool HasDrmClients(const Card& card) {
  return !card.nodes.empty() && card.driver != "nvidia";
}

// Whether runtime power management has put the card to sleep, or is doing so.
bool IsSuspended(const Directory& root, const Card& card);

// Whether it may be put to sleep, and has been before.
bool Dozes(const Directory& root, const Card& card);

// Whether it sleeps, from the text of this file of the device.
inline constexpr char kRuntimeStatus[] = "power/runtime_status";
bool IsSuspended(std::string_view runtime_status);

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_CARDS_H_
