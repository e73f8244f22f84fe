#include "hal/linux/fdinfo.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "hal/linux/attribute.h"
#include "hal/pci.h"

namespace gpukit {
namespace {

using Unit = std::pair<std::string_view, uint64_t>;
constexpr Unit kPlain[] = {{"", 1}};
constexpr Unit kTime[] = {{"ns", 1}, {"", 1}};
constexpr Unit kSize[] = {
    {"", 1}, {"kib", 1 << 10}, {"kb", 1 << 10}, {"mib", 1 << 20}, {"gib", 1 << 30}};

std::optional<uint64_t> Quantity(std::string_view text, std::span<const Unit> units) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::string unit = absl::AsciiStrToLower(Clean(text.substr(digits)));
  const auto known = std::ranges::find(units, unit, &Unit::first);
  uint64_t number = 0;
  if (known == units.end() || !absl::SimpleAtoi(text.substr(0, digits), &number) ||
      number > UINT64_MAX / known->second) {
    return std::nullopt;
  }
  return number * known->second;
}

struct EngineKeys {
  std::optional<uint64_t> ns;
  std::optional<uint64_t> cycles;
  std::optional<uint64_t> total_cycles;
  std::optional<uint64_t> capacity = 1;
};

struct RegionKeys {
  std::optional<uint64_t> resident;
  std::optional<uint64_t> memory;  // amdgpu's older name for the same.
};

std::optional<Counter> BusyCounter(const EngineKeys& keys, int64_t now_ns) {
  if (keys.capacity.value_or(0) == 0) return std::nullopt;
  Counter counter = {.scale = 100 / static_cast<double>(*keys.capacity), .may_step_back = true};
  if (keys.cycles && keys.total_cycles) {
    counter.count = *keys.cycles;
    counter.base = *keys.total_cycles;
  } else if (keys.ns) {
    counter.count = *keys.ns;
    counter.base = static_cast<uint64_t>(now_ns);
  } else {
    return std::nullopt;
  }
  return counter;
}

// Stolen memory and on-chip regions such as "gds" are neither dedicated nor shared.
void AddRegion(std::string_view region, const RegionKeys& keys, Client& client) {
  const std::optional<uint64_t> bytes = keys.resident ? keys.resident : keys.memory;
  const std::string_view kind = region.substr(0, region.find_first_of("0123456789"));
  const bool dedicated = kind == "vram" || kind == "local";
  const bool shared = kind == "gtt" || kind == "cpu" || kind == "system" || kind == "memory";
  if (!bytes || (!dedicated && !shared)) return;
  std::optional<uint64_t>& sum = dedicated ? client.memory_bytes : client.shared_memory_bytes;
  sum = sum.value_or(0) + std::min(*bytes, UINT64_MAX - sum.value_or(0));
}

// Linux 5.14 to 5.18 have "vram mem: 17196 kB", and "gfx0: 70.59%" for each ring.
std::optional<DrmClient> ParseEarlyAmdgpu(std::string_view text) {
  const std::optional<uint64_t> pasid = Quantity(LineAfter(text, "pasid:"), kPlain);
  const std::optional<std::string> address = ParsePciAddress(LineAfter(text, "pdev:"));
  if (!pasid || !address) return std::nullopt;
  DrmClient result = {"amdgpu", *address, {.id = *pasid}};
  for (const std::string region : {"vram", "gtt", "cpu"}) {
    AddRegion(region, {Quantity(LineAfter(text, region + " mem:"), kSize)}, result.client);
  }
  std::map<std::string_view, double> engines;
  for (std::string_view line : Lines(text)) {
    double percent = 0;
    if (!absl::ConsumeSuffix(&line, "%") ||
        !absl::SimpleAtod(line.substr(line.find(':') + 1), &percent) || !(percent >= 0))
      continue;
    double& busiest = engines[line.substr(0, line.find_first_of("0123456789:"))];
    busiest = std::max(busiest, percent);
  }
  for (const auto& [name, percent] : engines) {
    if (!name.empty()) result.client.engines.push_back({std::string(name), percent});
  }
  return result;
}

}  // namespace

std::optional<DrmClient> ParseFdinfo(std::string_view text, int64_t now_ns) {
  DrmClient result;
  std::optional<uint64_t> id;
  std::map<std::string_view, EngineKeys> engines;
  std::map<std::string_view, RegionKeys> regions;
  for (std::string_view line : Lines(text)) {
    const size_t colon = line.find(':');
    std::string_view key = Clean(line.substr(0, colon));
    if (colon == std::string_view::npos || !absl::ConsumePrefix(&key, "drm-")) continue;
    const std::string_view value = Clean(line.substr(colon + 1));
    if (key == "driver") {
      result.driver = value;
    } else if (key == "pdev") {
      result.pci_address = ParsePciAddress(value).value_or("");
    } else if (key == "client-id") {
      id = Quantity(value, kPlain);
    } else if (absl::ConsumePrefix(&key, "engine-capacity-")) {
      engines[key].capacity = Quantity(value, kPlain);
    } else if (absl::ConsumePrefix(&key, "engine-")) {
      engines[key].ns = Quantity(value, kTime);
    } else if (absl::ConsumePrefix(&key, "cycles-")) {
      engines[key].cycles = Quantity(value, kPlain);
    } else if (absl::ConsumePrefix(&key, "total-cycles-")) {
      engines[key].total_cycles = Quantity(value, kPlain);
    } else if (absl::ConsumePrefix(&key, "resident-")) {
      regions[key].resident = Quantity(value, kSize);
    } else if (absl::ConsumePrefix(&key, "memory-")) {
      regions[key].memory = Quantity(value, kSize);
    }
  }
  if (!id) return ParseEarlyAmdgpu(text);

  result.client.id = *id;
  for (const auto& [name, keys] : engines) {
    const std::optional<Counter> busy = BusyCounter(keys, now_ns);
    if (busy && !name.empty()) result.client.engines.push_back({std::string(name), *busy});
  }
  for (const auto& [name, keys] : regions) AddRegion(name, keys, result.client);
  return result;
}

}  // namespace gpukit
