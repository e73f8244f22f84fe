#include "hal/linux/gpu_metrics.h"

#include <cstddef>
#include <span>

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
constexpr Field kV1_4[] = {
    {&M::hotspot_celsius, 4}, {&M::memory_celsius, 6},
    {&M::socket_watts, 10},   {&M::gfx_percent, 12},
    {&M::memory_percent, 14}, {&M::energy_joules, 24, 8, kEnergyStepsPerJoule},
    {&M::gfx_mhz, 240},       {&M::memory_mhz, 280},
};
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
};

constexpr Layout kLayouts[] = {
    {1, 0, 80, kV1_0},       {1, 1, 96, kV1_1},       {1, 2, 104, kV1_1}, {1, 3, 120, kV1_1, 112},
    {1, 4, 288, kV1_4},      {2, 0, 120, kV2_0},      {2, 1, 120, kV2_1}, {2, 2, 128, kV2_1, 120},
    {2, 3, 152, kV2_1, 120}, {2, 4, 168, kV2_1, 120}, {3, 0, 264, kV3_0},
};

std::optional<uint64_t> Load(std::string_view bytes, size_t offset, size_t size) {
  const std::string_view field = bytes.substr(offset, size);
  if (field.find_first_not_of('\xff') == std::string_view::npos) return std::nullopt;
  uint64_t value = 0;
  for (size_t i = size; i-- > 0;) value = value << 8 | static_cast<uint8_t>(field[i]);
  return value;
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
  for (const Layout& layout : kLayouts) {
    if (layout.format != format || layout.content != content) continue;
    if (Load(bytes, 0, 2) != layout.size || bytes.size() < layout.size) {
      return absl::DataLossError(
          absl::StrFormat("gpu_metrics %d.%d is not %d bytes long", format, content, layout.size));
    }
    GpuMetrics metrics;
    for (const Field& field : layout.fields) {
      if (const auto raw = Load(bytes, field.offset, field.size)) {
        metrics.*field.member = static_cast<double>(*raw) / field.divisor;
      }
    }
    if (layout.throttle_offset != 0) metrics.throttle_bits = Load(bytes, layout.throttle_offset, 8);
    if (format == 2) GuessApuUnits(content, metrics);
    return metrics;
  }
  return absl::UnimplementedError(
      absl::StrFormat("gpu_metrics has the unknown version %d.%d", format, content));
}

}  // namespace gpukit
