#include "hal/linux/gpu_metrics.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"

namespace gpukit {
namespace {

using M = GpuMetrics;

struct Field {
  std::optional<double> M::* member;
  size_t offset;
  size_t size = 2;
  double divisor = 1;
};

constexpr double kEnergyStepsPerJoule = 1e6 / 15.259;

constexpr Field kV1_0[] = {
    {&M::edge_celsius, 16},
    {&M::hotspot_celsius, 18},
    {&M::memory_celsius, 20},
    {&M::gfx_percent, 28},
    {&M::memory_percent, 30},
    {&M::socket_watts, 34},
    {&M::energy_joules, 36, 4, kEnergyStepsPerJoule},
    {&M::average_gfx_mhz, 40},
    {&M::average_memory_mhz, 44},
    {&M::gfx_mhz, 54},
    {&M::memory_mhz, 58},
    {&M::fan_rpm, 72},
    {&M::link_lanes, 74, 1},
    {&M::link_gts, 75, 1, 10},
};
constexpr Field kV1_1[] = {
    {&M::edge_celsius, 4},
    {&M::hotspot_celsius, 6},
    {&M::memory_celsius, 8},
    {&M::gfx_percent, 16},
    {&M::memory_percent, 18},
    {&M::socket_watts, 22},
    {&M::energy_joules, 24, 8, kEnergyStepsPerJoule},
    {&M::average_gfx_mhz, 40},
    {&M::average_memory_mhz, 44},
    {&M::gfx_mhz, 54},
    {&M::memory_mhz, 58},
    {&M::fan_rpm, 72},
    {&M::link_lanes, 74},
    {&M::link_gts, 76, 2, 10},
};
constexpr Field kInstinct[] = {
    {&M::hotspot_celsius, 4}, {&M::memory_celsius, 6},  {&M::socket_watts, 10},
    {&M::gfx_percent, 12},    {&M::memory_percent, 14},
};

constexpr Field kV1_4[] = {
    {&M::energy_joules, 24, 8, kEnergyStepsPerJoule},
    {&M::link_lanes, 48},
    {&M::link_gts, 50, 2, 10},
    {&M::pcie_replays, 88, 8},
    {&M::gfx_mhz, 240},
    {&M::memory_mhz, 280},
};

constexpr Field kV1_5[] = {
    {&M::energy_joules, 88, 8, kEnergyStepsPerJoule},
    {&M::link_lanes, 112},
    {&M::link_gts, 114, 2, 10},
    {&M::pcie_replays, 152, 8},
    {&M::gfx_mhz, 312},
    {&M::memory_mhz, 352},
};

constexpr Field kV1_6[] = {
    {&M::energy_joules, 16, 8, kEnergyStepsPerJoule},
    {&M::rounds, 32, 4},
    {&M::prochot_rounds, 36, 4},
    {&M::power_rounds, 40, 4},
    {&M::socket_heat_rounds, 44, 4},
    {&M::regulator_heat_rounds, 48, 4},
    {&M::memory_heat_rounds, 52, 4},
    {&M::link_lanes, 60},
    {&M::link_gts, 62, 2, 10},
    {&M::pcie_replays, 104, 8},
    {&M::gfx_mhz, 264},
    {&M::memory_mhz, 304},
};

constexpr Field kV1_7[] = {
    {&M::energy_joules, 24, 8, kEnergyStepsPerJoule},
    {&M::rounds, 40, 4},
    {&M::prochot_rounds, 44, 4},
    {&M::power_rounds, 48, 4},
    {&M::socket_heat_rounds, 52, 4},
    {&M::regulator_heat_rounds, 56, 4},
    {&M::memory_heat_rounds, 60, 4},
    {&M::link_lanes, 68},
    {&M::link_gts, 70, 2, 10},
    {&M::pcie_replays, 112, 8},
    {&M::gfx_mhz, 296},
    {&M::memory_mhz, 336},
};

// Version 1.9 is a list of attributes. The numbers are those of amdgpu_metrics_attr_id.
struct Attribute {
  uint64_t id;
  std::optional<double> M::* member;
  double divisor = 1;
};

constexpr Attribute kAttributes[] = {
    {0, &M::hotspot_celsius},
    {1, &M::memory_celsius},
    {3, &M::socket_watts},
    {4, &M::gfx_percent},
    {5, &M::memory_percent},
    {7, &M::energy_joules, kEnergyStepsPerJoule},
    {9, &M::rounds},
    {10, &M::prochot_rounds},
    {11, &M::power_rounds},
    {12, &M::socket_heat_rounds},
    {13, &M::regulator_heat_rounds},
    {14, &M::memory_heat_rounds},
    {16, &M::link_lanes},
    {17, &M::link_gts, 10},
    {25, &M::pcie_replays},
    {33, &M::gfx_mhz},
    {37, &M::memory_mhz},
};

constexpr std::pair<uint64_t, M::Links M::*> kLinkAttributes[] = {
    {29, &M::xgmi_read_kib}, {30, &M::xgmi_written_kib}, {31, &M::xgmi_status}};

constexpr Field kV2_0[] = {
    {&M::edge_celsius, 16, 2, 100},
    {&M::soc_celsius, 18, 2, 100},
    {&M::gfx_percent, 40},
    {&M::socket_watts, 44, 2, 1e3},
    {&M::gfx_mhz, 80},
    {&M::memory_mhz, 84},
};
constexpr Field kV2_1[] = {
    {&M::edge_celsius, 4, 2, 100}, {&M::soc_celsius, 6, 2, 100},
    {&M::gfx_percent, 28},         {&M::socket_watts, 40, 2, 1e3},
    {&M::gfx_watts, 46, 2, 1e3},   {&M::average_gfx_mhz, 64},
    {&M::average_memory_mhz, 68},  {&M::gfx_mhz, 76},
    {&M::memory_mhz, 80},
};
constexpr Field kV3_0[] = {
    {&M::edge_celsius, 4, 2, 100},   {&M::soc_celsius, 6, 2, 100}, {&M::gfx_percent, 42},
    {&M::socket_watts, 112, 4, 1e3}, {&M::gfx_watts, 124, 4, 1e3}, {&M::average_gfx_mhz, 174},
    {&M::average_memory_mhz, 186},
};

struct Layout {
  int format;
  int content;
  size_t size;
  std::span<const Field> fields;
  size_t throttle_offset = 0;
  size_t xgmi_offset = 0;  // Of what was read. What was written follows, and from 1.7 the status.
};

constexpr Layout kLayouts[] = {
    {1, 0, 80, kV1_0},           {1, 1, 96, kV1_1},           {1, 2, 104, kV1_1},
    {1, 3, 120, kV1_1, 112},     {1, 4, 288, kV1_4, 0, 104},  {1, 5, 360, kV1_5, 0, 176},
    {1, 6, 1664, kV1_6, 0, 128}, {1, 7, 2208, kV1_7, 0, 136}, {1, 8, 3872, kV1_7, 0, 136},
    {2, 0, 120, kV2_0},          {2, 1, 120, kV2_1},          {2, 2, 128, kV2_1, 120},
    {2, 3, 152, kV2_1, 120},     {2, 4, 168, kV2_1, 120},     {3, 0, 264, kV3_0},
};

std::optional<uint64_t> Load(std::string_view bytes, size_t offset, size_t size) {
  const std::string_view field = bytes.substr(offset, size);
  if (field.find_first_not_of('\xff') == std::string_view::npos) return std::nullopt;
  uint64_t value = 0;
  for (size_t i = size; i-- > 0;) value = value << 8 | static_cast<uint8_t>(field[i]);
  return value;
}

void LoadFields(std::string_view bytes, std::span<const Field> fields, GpuMetrics& metrics) {
  for (const Field& field : fields) {
    if (const auto raw = Load(bytes, field.offset, field.size)) {
      metrics.*field.member = static_cast<double>(*raw) / field.divisor;
    }
  }
}

M::Links LoadLinks(std::string_view bytes, size_t size) {
  M::Links links;
  for (size_t i = 0; i < std::min(links.size(), bytes.size() / size); ++i)
    links[i] = Load(bytes, i * size, size);
  return links;
}

// After their count, each has a word with its type, id and number of values, and then those.
absl::StatusOr<GpuMetrics> ParseAttributes(std::string_view bytes) {
  const absl::Status cut_short = absl::DataLossError("gpu_metrics 1.9 is cut short or garbled");
  if (bytes.size() < 8) return cut_short;
  GpuMetrics metrics = {.instinct = true};
  uint64_t count = Load(bytes, 4, 4).value_or(UINT32_MAX);
  for (bytes.remove_prefix(8); count > 0; --count) {
    const uint64_t word = bytes.size() < 8 ? UINT64_MAX : Load(bytes, 0, 8).value_or(UINT64_MAX);
    const uint64_t type = word >> 20 & 0xf;
    const uint64_t id = word >> 10 & 0x3ff;
    const size_t size = size_t{1} << (type / 2);
    const size_t length = size * (word & 0x3ff);
    if (type > 7 || length == 0 || bytes.size() < 8 + length) return cut_short;
    const std::string_view values = bytes.substr(8, length);
    bytes.remove_prefix(8 + length);
    for (const Attribute& attribute : kAttributes) {
      if (attribute.id == id)
        LoadFields(values, {{{attribute.member, 0, size, attribute.divisor}}}, metrics);
    }
    for (const auto& [link_id, member] : kLinkAttributes) {
      if (link_id == id) metrics.*member = LoadLinks(values, size);
    }
  }
  return metrics;
}

// The units of version 2 depend on the chip. Activity is in hundredths of a percent on the chips
// of 2.1, and wherever it passes 100; power is in watts wherever milliwatts make no sense.
void GuessApuUnits(int content, GpuMetrics& metrics) {
  if (metrics.gfx_percent && (content == 1 || *metrics.gfx_percent > 100)) {
    *metrics.gfx_percent /= 100;
  }
  if (metrics.socket_watts && *metrics.socket_watts < 0.2) *metrics.socket_watts *= 1e3;
}

}  // namespace

absl::StatusOr<GpuMetrics> ParseGpuMetrics(std::string_view bytes) {
  if (bytes.size() < 4) return absl::DataLossError("gpu_metrics has no header");
  const int format = static_cast<uint8_t>(bytes[2]);
  const int content = static_cast<uint8_t>(bytes[3]);
  if (format == 1 && content == 9) return ParseAttributes(bytes);
  for (const Layout& layout : kLayouts) {
    if (layout.format != format || layout.content != content) continue;
    if (Load(bytes, 0, 2) != layout.size || bytes.size() < layout.size) {
      return absl::DataLossError(
          absl::StrFormat("gpu_metrics %d.%d is not %d bytes long", format, content, layout.size));
    }
    GpuMetrics metrics = {.apu = format > 1, .instinct = layout.xgmi_offset != 0};
    LoadFields(bytes, layout.fields, metrics);
    if (metrics.instinct) {
      LoadFields(bytes, kInstinct, metrics);
      metrics.xgmi_read_kib = LoadLinks(bytes.substr(layout.xgmi_offset), 8);
      metrics.xgmi_written_kib = LoadLinks(bytes.substr(layout.xgmi_offset + 64), 8);
      if (content >= 7) metrics.xgmi_status = LoadLinks(bytes.substr(layout.xgmi_offset + 128), 2);
    }
    if (layout.throttle_offset != 0) metrics.throttle_bits = Load(bytes, layout.throttle_offset, 8);
    if (format == 2) GuessApuUnits(content, metrics);
    return metrics;
  }
  return absl::UnimplementedError(
      absl::StrFormat("gpu_metrics has the unknown version %d.%d", format, content));
}

}  // namespace gpukit
