#include "hal/rm/real/information.h"

#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "hal/pci.h"
#include "platform/file.h"
#include "platform/keyed_line.h"

namespace gpukit::rm {

void ReadInformation(const std::string& root, std::span<GpuInfo> gpus) {
  const Directory folder(root + "/proc/driver/nvidia/gpus");
  for (const Directory::Entry& entry : folder.List()) {
    const std::string text = folder.Read(entry.name + "/information").text;
    for (GpuInfo& gpu : gpus) {
      if (ValueOf(text, "Device Minor:") != absl::StrCat(gpu.minor)) continue;
      gpu.pci_address = ParsePciAddress(entry.name).value_or(gpu.pci_address);
      const std::string_view uuid = ValueOf(text, "GPU UUID:");
      if (!absl::StrContains(uuid, '?')) gpu.uuid = uuid;
      const std::string_view name = ValueOf(text, "Model:");
      if (name != "Unknown") gpu.name = name;
    }
  }
}

}  // namespace gpukit::rm
