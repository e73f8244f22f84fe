#include "broker/config/plan.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace gpukit::broker {
namespace {

// The kernel writes a domain with four digits, nvidia-smi with eight, and lspci with none.
std::string_view WithoutZeroDomain(std::string_view address) {
  if (std::ranges::count(address, ':') != 2) return address;
  address.remove_prefix(address.find_first_not_of('0'));
  return address.starts_with(':') ? address.substr(1) : address;
}

bool Names(std::string_view name, size_t index, const rm::GpuInfo& gpu) {
  name = absl::StripAsciiWhitespace(name);
  return name == absl::StrCat(index) ||
         absl::EqualsIgnoreCase(WithoutZeroDomain(name), WithoutZeroDomain(gpu.pci_address)) ||
         (!gpu.uuid.empty() && absl::EqualsIgnoreCase(name, gpu.uuid));
}

absl::Status NoSuchGpu(std::string_view name, std::span<const rm::GpuInfo> gpus) {
  std::string text = absl::StrCat("no GPU has the index, PCI address or UUID '", name, "'; ",
                                  gpus.empty() ? "there is none" : "choose from ");
  for (size_t i = 0; i < gpus.size(); ++i) {
    absl::StrAppend(&text, i > 0 ? ", " : "", i, " (", gpus[i].pci_address, ")");
  }
  return absl::InvalidArgumentError(text);
}

}  // namespace

absl::Status CheckVmSocketPath(const std::string& path) {
  const size_t end = path.find_last_not_of("0123456789");
  if (end != std::string::npos && end + 1 < path.size() && path[end] == '_') {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "a VM's socket is named after its vsock's path and the port, such as ", path, "_9999"));
}

absl::StatusOr<std::vector<rm::GpuInfo>> ChooseGpus(std::span<const rm::GpuInfo> gpus,
                                                    std::span<const std::string> names) {
  std::vector<bool> named(gpus.size(), names.empty());
  for (const std::string& name : names) {
    size_t index = 0;
    while (index < gpus.size() && !Names(name, index, gpus[index])) ++index;
    if (index == gpus.size()) return NoSuchGpu(name, gpus);
    named[index] = true;
  }
  std::vector<rm::GpuInfo> chosen;
  for (size_t i = 0; i < gpus.size(); ++i) {
    if (named[i]) chosen.push_back(gpus[i]);
  }
  return chosen;
}

}  // namespace gpukit::broker
