#include "hal/windows/adapters.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "hal/pci.h"

namespace gpukit::windows {
namespace {

constexpr char kDevices[] = R"(SYSTEM\CurrentControlSet\Enum\)";
constexpr char kClasses[] = R"(SYSTEM\CurrentControlSet\Control\Class\)";
constexpr char kDisplayClass[] = "{4d36e968-e325-11ce-bfc1-08002be10318}";

std::string ReadText(System& system, const std::string& key, const char* name) {
  const std::optional<RegistryValue> value = system.ReadRegistry(key, name);
  return value && value->type == RegistryValue::Type::kText ? value->data : "";
}

// Drivers write the same size as a number or as binary data.
template <typename Number>
std::optional<Number> ReadNumber(System& system, const std::string& key, const char* name) {
  const std::optional<RegistryValue> value = system.ReadRegistry(key, name);
  if (!value || value->type != RegistryValue::Type::kBytes ||
      value->data.size() != sizeof(Number)) {
    return std::nullopt;
  }
  Number number = 0;
  for (size_t i = 0; i < sizeof number; ++i) {
    number |= Number{static_cast<uint8_t>(value->data[i])} << (8 * i);
  }
  return number == 0 ? std::nullopt : std::optional(number);
}

std::optional<uint64_t> ReadMemoryBytes(System& system, const std::string& driver_key) {
  constexpr char kNarrow[] = "HardwareInformation.MemorySize";
  for (const char* name : {"HardwareInformation.qwMemorySize", kNarrow}) {
    if (const auto bytes = ReadNumber<uint64_t>(system, driver_key, name)) return bytes;
  }
  const auto bytes = ReadNumber<uint32_t>(system, driver_key, kNarrow);
  if (!bytes || IsSaturated(*bytes)) return std::nullopt;
  return *bytes;
}

// For a device that does not name its driver's key. The class keeps the keys of removed cards, and
// one model comes in several sizes, so only a size that all candidates agree on counts.
std::optional<uint64_t> SearchMemoryBytes(System& system, const std::string& pnp_id) {
  const std::string class_key = absl::StrCat(kClasses, kDisplayClass);
  std::set<uint64_t> sizes;
  for (const std::string& subkey : system.RegistrySubkeys(class_key)) {
    const std::string key = absl::StrCat(class_key, "\\", subkey);
    if (!MatchesDevice(ReadText(system, key, "MatchingDeviceId"), pnp_id)) continue;
    if (const auto bytes = ReadMemoryBytes(system, key)) sizes.insert(*bytes);
  }
  return sizes.size() == 1 ? std::optional(*sizes.begin()) : std::nullopt;
}

// "@oem17.inf,%name%;Intel(R) HD Graphics" ends in the text to use where the file is not read.
std::string DisplayText(const std::string& text) {
  return text.starts_with('@') ? text.substr(text.find(';') + 1) : text;
}

// An integrated Intel GPU lies on the first bus. The ids decide where the location is unknown, and
// for the cards that a hypervisor has put on that bus.
bool IsIntegrated(PciModel model, const std::optional<std::string>& address) {
  constexpr std::pair<uint16_t, uint16_t> kDiscrete[] = {
      {0x0b69, 0x0b6e}, {0x0bd0, 0x0bdb},  // Ponte Vecchio
      {0x4905, 0x4909},                    // DG1
      {0x4f80, 0x4f8f}, {0x5690, 0x56cf},  // Alchemist and Flex
      {0xe200, 0xe2ff},                    // Battlemage
  };
  const auto holds_model = [&](const std::pair<uint16_t, uint16_t>& range) {
    return range.first <= model.device && model.device <= range.second;
  };
  return model.vendor == kIntelVendorId && std::ranges::none_of(kDiscrete, holds_model) &&
         (!address || address->starts_with("0000:00:"));
}

Adapter ReadAdapter(System& system, const DisplayDevice& device, PciModel model) {
  Adapter adapter = {.pnp_id = device.pnp_id, .model = model, .problem_code = device.problem_code};
  const std::string key = kDevices + device.pnp_id;
  const auto address = ParseLocationInformation(ReadText(system, key, "LocationInformation"));

  Identity& identity = adapter.identity;
  identity.id = address.value_or("");
  identity.vendor = VendorName(model.vendor);
  identity.name = DisplayText(ReadText(system, key, "FriendlyName"));
  if (identity.name.empty()) identity.name = DisplayText(ReadText(system, key, "DeviceDesc"));
  identity.driver = ReadText(system, key, "Service");
  identity.unified_memory = IsIntegrated(model, address);
  identity.properties = {{"pci_id", PciId(model.vendor, model.device)}, {"pnp_id", device.pnp_id}};

  const std::string driver = ReadText(system, key, "Driver");
  if (!absl::StartsWithIgnoreCase(driver, kDisplayClass)) {
    adapter.memory_bytes = SearchMemoryBytes(system, device.pnp_id);
    return adapter;
  }
  adapter.memory_bytes = ReadMemoryBytes(system, kClasses + driver);
  if (std::string version = ReadText(system, kClasses + driver, "DriverVersion");
      !version.empty()) {
    identity.properties["driver_version"] = std::move(version);
  }
  return adapter;
}

// The last resort for adapters without a location. The instance part of a PNP id starts with the
// depth in the device tree, so its order puts the processor's GPU first, as PCI addresses do.
void NumberUnplaced(std::vector<Adapter>& adapters) {
  std::ranges::sort(adapters, {}, [](const Adapter& adapter) {
    const std::string_view id = adapter.pnp_id;
    return std::tuple(!adapter.identity.unified_memory, id.substr(id.rfind('\\') + 1), id);
  });
  int ordinal = 0;
  std::map<PciModel, int> of_model;
  for (Adapter& adapter : adapters) {
    if (!adapter.identity.id.empty()) continue;
    adapter.ordinal = ordinal++;
    adapter.identity.id = absl::StrFormat("pci-%04x-%04x-%d", adapter.model.vendor,
                                          adapter.model.device, of_model[adapter.model]++);
  }
}

}  // namespace

std::vector<Adapter> DescribeAdapters(System& system, std::vector<DisplayDevice> devices) {
  std::vector<Adapter> adapters;
  for (DisplayDevice& device : devices) {
    absl::AsciiStrToUpper(&device.pnp_id);
    const std::optional<PciModel> model = ParsePnpId(device.pnp_id);
    if (!model || IsManagementDisplay(model->vendor, model->device)) continue;
    if (std::ranges::count(adapters, device.pnp_id, &Adapter::pnp_id) > 0) continue;
    adapters.push_back(ReadAdapter(system, device, *model));
  }
  NumberUnplaced(adapters);
  return adapters;
}

absl::StatusOr<std::vector<Adapter>> PresentAdapters(System& system) {
  absl::StatusOr<std::vector<DisplayDevice>> devices = system.DisplayDevices();
  if (!devices.ok()) return devices.status();
  return DescribeAdapters(system, *std::move(devices));
}

const Adapter* OnlyOfModel(std::span<const Adapter> adapters, PciModel model) {
  if (std::ranges::count(adapters, model, &Adapter::model) != 1) return nullptr;
  return &*std::ranges::find(adapters, model, &Adapter::model);
}

bool IsSaturated(uint32_t bytes) {
  // Intel's drivers stop a page short of 2 GiB; the others stop a mebibyte short of 4 GiB.
  return bytes == 0x7fff'f000 || bytes >= 0xfff0'0000;
}

DeviceReport ListingReport(const Adapter& adapter, Source source) {
  DeviceReport report = {
      .source = source, .identity = adapter.identity, .ordinal = adapter.ordinal};
  if (adapter.problem_code != 0) {
    report.reason = absl::StrCat("Device Manager shows problem code ", adapter.problem_code);
  }
  if (adapter.identity.unified_memory) {
    report.readings.push_back(
        {Metric::kMemoryTotal, Source::kRegistry, Missing{"the GPU has no dedicated memory"}});
  } else if (adapter.memory_bytes) {
    report.readings.push_back(
        {Metric::kMemoryTotal, Source::kRegistry, static_cast<double>(*adapter.memory_bytes)});
  }
  return report;
}

DeviceReport SupplementReport(const std::string& id, Source source) {
  return {.source = source, .identity = {.id = id}, .supplement = true};
}

}  // namespace gpukit::windows
