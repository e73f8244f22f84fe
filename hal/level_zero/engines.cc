#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>

#include "hal/level_zero/family.h"

namespace gpukit::level_zero {
namespace {

// Each level covers the engines of those before it once more.
enum class Level : uint8_t { kSingle, kClass, kMixedClass, kAll, kUnknown };

struct Group {
  uint32_t type;
  Level level;
  const char* name;
};

constexpr Group kGroups[] = {
    {ZES_ENGINE_GROUP_COMPUTE_SINGLE, Level::kSingle, "compute"},
    {ZES_ENGINE_GROUP_RENDER_SINGLE, Level::kSingle, "render"},
    {ZES_ENGINE_GROUP_MEDIA_DECODE_SINGLE, Level::kSingle, "decode"},
    {ZES_ENGINE_GROUP_MEDIA_ENCODE_SINGLE, Level::kSingle, "encode"},
    {ZES_ENGINE_GROUP_COPY_SINGLE, Level::kSingle, "copy"},
    {ZES_ENGINE_GROUP_MEDIA_ENHANCEMENT_SINGLE, Level::kSingle, "video_enhance"},
    {ZES_ENGINE_GROUP_3D_SINGLE, Level::kSingle, "3d"},
    {ZES_ENGINE_GROUP_MEDIA_CODEC_SINGLE, Level::kSingle, "video"},
    {ZES_ENGINE_GROUP_COMPUTE_ALL, Level::kClass, "compute"},
    {ZES_ENGINE_GROUP_MEDIA_ALL, Level::kClass, "media"},
    {ZES_ENGINE_GROUP_COPY_ALL, Level::kClass, "copy"},
    {ZES_ENGINE_GROUP_RENDER_ALL, Level::kClass, "render"},
    {ZES_ENGINE_GROUP_3D_ALL, Level::kClass, "3d"},
    {ZES_ENGINE_GROUP_3D_RENDER_COMPUTE_ALL, Level::kMixedClass, "render_compute"},
    {ZES_ENGINE_GROUP_ALL, Level::kAll, "all"},
};

Group GroupOf(const zes_engine_properties_t& properties) {
  const Group* group = std::ranges::find(kGroups, properties.type, &Group::type);
  return group != std::end(kGroups) ? *group : Group{properties.type, Level::kUnknown, ""};
}

void Read(const Api& api, const Sensors<zes_engine_properties_t>& engines, Sample& sample) {
  for (const auto& [handle, properties, name] : engines.found) {
    zes_engine_stats_t stats = {};
    const ze_result_t result = api.zesEngineGetActivity(handle, &stats);
    if (sample.Check(result)) {
      const Counter busy = {.count = stats.activeTime, .base = stats.timestamp, .scale = 100};
      sample.Add(Metric::kUtilization, busy, name);
    } else {
      sample.AddFailure(Metric::kUtilization, result, name);
    }
  }
  if (engines.found.empty()) engines.Excuse(sample, {Metric::kUtilization});
}

}  // namespace

// Only the groups of the finest level that the driver has are read, so that none counts twice.
Family FindEngines(const Api& api, Handle device, Sample& sample) {
  auto engines = FindSensors<zes_engine_properties_t>(device, api.zesDeviceEnumEngineGroups,
                                                      api.zesEngineGetProperties, sample);
  Level finest = Level::kUnknown;
  for (const auto& engine : engines.found)
    finest = std::min(finest, GroupOf(engine.properties).level);
  engines.KeepNamed([&](const zes_engine_properties_t& properties) {
    const Group group = GroupOf(properties);
    return std::string(group.level == finest ? group.name : "");
  });
  return [&api, engines](Sample& next) { Read(api, engines, next); };
}

}  // namespace gpukit::level_zero
