#include "hal/windows/names.h"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <system_error>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "hal/pci.h"

namespace gpukit::windows {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// Takes `label` and the number after it off the front of `text`, or takes nothing.
template <typename Number>
std::optional<Number> TakeNumber(std::string_view& text, std::string_view label, int base = 10) {
  if (!absl::StartsWithIgnoreCase(text, label)) return std::nullopt;
  Number number = 0;
  const auto [end, error] =
      std::from_chars(text.data() + label.size(), text.data() + text.size(), number, base);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

std::vector<std::string> HardwareIdParts(std::string_view id) {
  return absl::StrSplit(absl::AsciiStrToUpper(id), absl::ByAnyChar("\\&"));
}

// Drivers name their engines, and PDH may put the names into lower case.
std::string EngineType(std::string_view name) {
  std::string type;
  for (const char c : name) {
    if (absl::ascii_isalnum(c)) {
      type += absl::ascii_tolower(c);
    } else if (!type.empty() && type.back() != '_') {
      type += '_';
    }
  }
  if (type.ends_with('_')) type.pop_back();
  constexpr std::string_view kVideo = "video";
  if (type.starts_with(kVideo) && type.size() > kVideo.size() && type[kVideo.size()] != '_') {
    type.insert(kVideo.size(), "_");
  }
  return type.empty() ? "other" : type;
}

}  // namespace

std::optional<PciModel> ParsePnpId(std::string_view pnp_id) {
  const auto vendor = TakeNumber<uint16_t>(pnp_id, "PCI\\VEN_", 16);
  const auto device = TakeNumber<uint16_t>(pnp_id, "&DEV_", 16);
  if (!vendor || !device) return std::nullopt;
  return PciModel{*vendor, *device};
}

bool MatchesDevice(std::string_view matching_id, std::string_view pnp_id) {
  // Microsoft's basic driver matches a whole class of devices, and so names no model.
  if (!ParsePnpId(matching_id)) return false;
  const std::vector<std::string> parts = HardwareIdParts(pnp_id);
  return std::ranges::all_of(HardwareIdParts(matching_id), [&](const std::string& part) {
    return part.starts_with("CC_") || std::ranges::count(parts, part) > 0;
  });
}

std::optional<std::string> LocationAddress(uint32_t bus, uint32_t device, uint32_t function) {
  if (bus == UINT32_MAX) return std::nullopt;
  return ParsePciAddress(PciAddress(bus >> 8, bus & 0xff, device, function));
}

std::optional<std::string> ParseLocationInformation(std::string_view text) {
  // A guest's "Virtual PCI Bus Slot 0 Serial 1" has too few numbers to pass.
  if (!absl::StrContainsIgnoreCase(text, "PCI")) return std::nullopt;
  if (const size_t open = text.rfind('('); open != kNowhere) {
    text.remove_prefix(open);
  } else if (text.starts_with('@')) {
    return std::nullopt;
  }
  std::vector<uint32_t> numbers;
  for (size_t digit = 0; (digit = text.find_first_of("0123456789")) != kNowhere;) {
    text.remove_prefix(digit);
    const auto number = TakeNumber<uint32_t>(text, "");
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  if (numbers.size() == 3) return LocationAddress(numbers[0], numbers[1], numbers[2]);
  if (numbers.size() != 4) return std::nullopt;
  return ParsePciAddress(PciAddress(numbers[0], numbers[1], numbers[2], numbers[3]));
}

std::optional<CounterInstance> ParseCounterInstance(std::string_view name) {
  name = name.substr(0, name.rfind('#'));  // PDH numbers instances of the same name.
  CounterInstance instance;
  instance.pid = TakeNumber<uint32_t>(name, "pid_");
  const auto high = TakeNumber<uint32_t>(name, instance.pid ? "_luid_0x" : "luid_0x", 16);
  const auto low = TakeNumber<uint32_t>(name, "_0x", 16);
  const auto physical = TakeNumber<uint32_t>(name, "_phys_");
  if (!high || !low || !physical) return std::nullopt;
  instance.luid = uint64_t{*high} << 32 | *low;
  instance.physical_adapter = *physical;
  instance.engine = TakeNumber<uint32_t>(name, "_eng_");
  if (!instance.engine) return name.empty() ? std::optional(instance) : std::nullopt;
  constexpr std::string_view kTypeLabel = "_engtype_";
  if (!absl::StartsWithIgnoreCase(name, kTypeLabel)) return std::nullopt;
  instance.engine_type = EngineType(name.substr(kTypeLabel.size()));
  return instance;
}

}  // namespace gpukit::windows
