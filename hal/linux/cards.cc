#include "hal/linux/cards.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "hal/linux/attribute.h"
#include "hal/pci.h"

namespace gpukit {
namespace {

constexpr char kDrmPath[] = "sys/class/drm/";
constexpr char kPciPath[] = "sys/bus/pci/devices/";

// Frame buffers, management controllers, USB displays and test devices; and WSL's dxgkrnl, which
// only passes on a GPU that NVML lists.
constexpr std::string_view kDisplayOnly[] = {
    "ast",
    "dxgkrnl",
    "qxl",
    "vboxvideo",
    "bochs",
    "bochs-drm",
    "cirrus",
    "cirrus-qemu",
    "efi-framebuffer",
    "efidrm",
    "evdi",
    "faux_driver",
    "gud",
    "hibmc-drm",
    "hyperv_drm",
    "mgag200",
    "ofdrm",
    "of-display",
    "simpledrm",
    "simple-framebuffer",
    "udl",
    "vesadrm",
    "vgem",
    "vkms",
    "vesa-framebuffer",
    // These have a render node: Jetson's display and video engines, and Rockchip's NPU.
    "drm",
    "host1x",
    "nv_platform",
    "tegra-host1x",
    "tegra_drm",
    "RKNPU",
};

// These drivers' devices have no DRM node, or leave it to the display driver.
constexpr const char* kPlatformDrivers[] = {"gk20a", "nvgpu", "mali", "adreno"};

std::string BaseName(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

void ReadPciId(const Directory& device, std::string_view uevent, Card& card) {
  const std::pair<std::string_view, std::string_view> halves =
      absl::StrSplit(LineAfter(uevent, "PCI_ID="), ':');
  uint32_t vendor = 0;
  uint32_t product = 0;
  if (!absl::SimpleHexAtoi(halves.first, &vendor) ||
      !absl::SimpleHexAtoi(halves.second, &product)) {
    vendor = SysfsFile(device, "vendor").Hex().value_or(0);
    product = SysfsFile(device, "device").Hex().value_or(0);
  }
  card.vendor_id = static_cast<uint16_t>(vendor);
  card.device_id = static_cast<uint16_t>(product);
  if (vendor == kAmdVendorId) card.revision = SysfsFile(device, "revision").Hex();
}

// uevent has it all; the other files stand in where it is damaged.
Card Identify(const Directory& root, const std::string& device_path) {
  const Directory device = root.Open(device_path);
  const SysfsFile uevent(device, "uevent");
  // Older kernels hang virtio-gpu on a child of its PCI device.
  if (LineAfter(uevent.text(), "MODALIAS=").starts_with("virtio:") &&
      !device_path.ends_with("/..") && device.Has("../class")) {
    return Identify(root, device_path + "/..");
  }

  Card card = {.driver = std::string(LineAfter(uevent.text(), "DRIVER=")),
               .device_path = device_path};
  if (card.driver.empty()) card.driver = BaseName(device.ReadLink("driver"));
  if (const auto address = ParsePciAddress(LineAfter(uevent.text(), "PCI_SLOT_NAME="))) {
    card.id = *address;
  } else {
    card.id = BaseName(root.ReadLink(device_path));
  }
  ReadPciId(device, uevent.text(), card);
  return card;
}

bool IsDisplayOnly(const Card& card) {
  const std::string_view name = card.driver.empty() ? card.id : card.driver;
  return std::ranges::count(kDisplayOnly, name) > 0 ||
         IsManagementDisplay(card.vendor_id, card.device_id);
}

std::optional<Card> FromDrm(const Directory& root, const std::string& node) {
  const std::string drm_path = kDrmPath + node;
  // A virtual function is a share of a card that is listed itself.
  if (!root.Has(drm_path + "/device") || root.Has(drm_path + "/device/physfn")) return std::nullopt;
  Card card = Identify(root, drm_path + "/device");
  // An Instinct card has a spare DRM node for each partition that it could be split into.
  if (IsDisplayOnly(card) || card.id.starts_with("amdgpu_xcp")) return std::nullopt;
  if (card.id.empty()) card.id = node;
  card.drm_path = drm_path;
  card.nodes = {node};

  const Directory siblings = root.Open(drm_path + "/device/drm");
  for (const Directory::Entry& entry : siblings.List()) {
    if (NumberAfter(entry.name, "renderD") && siblings.Has(entry.name)) {
      card.nodes.push_back(entry.name);
    }
  }
  // On a system on a chip the display controller is a card too, but it cannot render.
  if (card.vendor_id == 0 && siblings.error() == 0 && card.nodes.size() == 1) return std::nullopt;
  return card;
}

std::optional<Card> FromPci(const Directory& root, const std::string& address) {
  const std::string path = kPciPath + address;
  std::optional<uint32_t> pci_class = SysfsFile(root, path + "/class").Hex();
  if (uint32_t number = 0;
      !pci_class &&
      absl::SimpleHexAtoi(LineAfter(SysfsFile(root, path + "/uevent").text(), "PCI_CLASS="),
                          &number)) {
    pci_class = number;
  }
  const bool display = pci_class.value_or(0) >> 16 == 0x03;
  const bool accelerator = pci_class.value_or(0) >> 16 == 0x12;
  if ((!display && !accelerator) || root.Has(path + "/physfn")) return std::nullopt;

  Card card = Identify(root, path);
  card.id = address;
  // Old integrated Intel GPUs have a second function, for another display.
  if (address == "0000:00:02.1" && card.driver.empty()) {
    return std::nullopt;
  }
  // AMD's Instinct cards are "processing accelerators", and so is every NPU.
  if (IsDisplayOnly(card) || (accelerator && card.vendor_id != kAmdVendorId)) return std::nullopt;
  return card;
}

void AddPlatformGpus(const Directory& root, std::vector<Card>& cards) {
  for (const std::string driver : kPlatformDrivers) {
    const std::string folder = "sys/bus/platform/drivers/" + driver + "/";
    for (const Directory::Entry& entry : root.Open(folder).List()) {
      if (entry.name == "module" || !root.Has(folder + entry.name + "/uevent") ||
          std::ranges::count(cards, entry.name, &Card::id) > 0)
        continue;
      Card gpu = {.id = entry.name, .driver = driver, .device_path = folder + entry.name};
      const auto display = std::ranges::find_if(cards, [&](const Card& card) {
        return driver == "adreno" && card.driver.starts_with("msm");
      });
      if (display != cards.end()) {
        gpu.drm_path = display->drm_path;
        gpu.nodes = display->nodes;
        cards.erase(display);
      }
      cards.push_back(std::move(gpu));
    }
  }
}

}  // namespace

std::vector<Card> ScanCards(const Directory& root, std::optional<uint16_t> vendor) {
  std::vector<Card> cards;
  const auto is_anothers = [&](const std::string& device_path) {
    return vendor && SysfsFile(root, device_path + "/vendor").Hex().value_or(*vendor) != *vendor;
  };
  const auto known = [&](const std::string& id) {
    return std::ranges::count(cards, id, &Card::id) > 0;
  };
  for (const Directory::Entry& entry : root.Open(kDrmPath).List()) {
    if (!NumberAfter(entry.name, "card") || is_anothers(kDrmPath + entry.name + "/device"))
      continue;
    std::optional<Card> card = FromDrm(root, entry.name);
    if (card && !known(card->id)) cards.push_back(*std::move(card));
  }
  for (const Directory::Entry& entry : root.Open(kPciPath).List()) {
    if (known(entry.name) || is_anothers(kPciPath + entry.name)) continue;
    if (std::optional<Card> card = FromPci(root, entry.name)) cards.push_back(*std::move(card));
  }
  if (!vendor) AddPlatformGpus(root, cards);
  std::erase_if(cards, [&](const Card& card) { return vendor && card.vendor_id != *vendor; });
  return cards;
}

std::vector<Directory::Entry> CardFingerprint(const Directory& root) {
  std::vector<Directory::Entry> entries = root.Open(kDrmPath).List();
  for (Directory::Entry& entry : root.Open(kPciPath).List()) entries.push_back(std::move(entry));
  return entries;
}

bool IsSuspended(std::string_view runtime_status) {
  return absl::StartsWithIgnoreCase(runtime_status, "suspend");
}

bool Dozes(const Directory& root, const Card& card) {
  const Directory power = root.Open(card.device_path + "/power");
  return SysfsFile(power, "control").text() == "auto" &&
         SysfsFile(power, "runtime_suspended_time").Count().value_or(0) != 0;
}

bool IsSuspended(const Directory& root, const Card& card) {
  return IsSuspended(SysfsFile(root, card.device_path + "/" + kRuntimeStatus).text());
}

}  // namespace gpukit
