#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hal/level_zero/family.h"
#include "hal/vendor_library/readings.h"

namespace gpukit::level_zero {
namespace {

constexpr ThrottleBits kThrottleBits[] = {
    {ZES_FREQ_THROTTLE_REASON_FLAG_AVE_PWR_CAP | ZES_FREQ_THROTTLE_REASON_FLAG_BURST_PWR_CAP,
     "power"},
    {ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT, "thermal"},
    {ZES_FREQ_THROTTLE_REASON_FLAG_CURRENT_LIMIT, "current"},
    {ZES_FREQ_THROTTLE_REASON_FLAG_PSU_ALERT, "power_supply"},
    {ZES_FREQ_THROTTLE_REASON_FLAG_HW_RANGE, "hardware"},
    {ZES_FREQ_THROTTLE_REASON_FLAG_SW_RANGE, "clock_setting"},
};

std::string DomainName(const zes_freq_properties_t& properties) {
  switch (properties.type) {
    case ZES_FREQ_DOMAIN_GPU:
      return "gpu";
    case ZES_FREQ_DOMAIN_MEMORY:
      return "memory";
    case ZES_FREQ_DOMAIN_MEDIA:
      return "media";
    default:
      return "other";
  }
}

void Read(const Api& api, const Sensors<zes_freq_properties_t>& domains, Sample& sample) {
  std::vector<RawValue> core;
  std::vector<RawValue> core_max;
  std::vector<RawValue> volts;
  std::vector<RawValue> memory;
  std::optional<uint32_t> throttle_bits;
  for (const auto& [handle, properties, name] : domains.found) {
    zes_freq_state_t state = {.currentVoltage = -1, .actual = -1};
    const ze_result_t result = api.zesFrequencyGetState(handle, &state);
    if (IsUnsupported(result)) continue;
    const bool answered = sample.Check(result);
    RawValue megahertz = state.actual;
    if (!answered || state.actual < 0) {
      megahertz = Missing{answered ? "Level Zero does not know this clock" : Explain(result)};
    }

    const bool of_memory = properties.type == ZES_FREQ_DOMAIN_MEMORY;
    // The only domain of the GPU or of its memory would just repeat the metric.
    if (name != "gpu" && name != "memory") {
      sample.Add(of_memory ? Metric::kMemoryClock : Metric::kCoreClock, megahertz, name);
    }
    if (of_memory) memory.push_back(megahertz);
    if (properties.type != ZES_FREQ_DOMAIN_GPU) continue;
    core.push_back(megahertz);
    if (properties.max > 0) core_max.emplace_back(properties.max);
    if (!answered) continue;
    if (state.currentVoltage > 0) volts.emplace_back(state.currentVoltage);
    throttle_bits = throttle_bits.value_or(0) | state.throttleReasons;
  }

  DeviceReport& report = sample.report();
  OfferHighest(Metric::kCoreClock, Source::kLevelZero, core, report.readings);
  OfferHighest(Metric::kCoreClockMax, Source::kLevelZero, core_max, report.readings);
  OfferHighest(Metric::kVoltage, Source::kLevelZero, volts, report.readings);
  OfferHighest(Metric::kMemoryClock, Source::kLevelZero, memory, report.readings);
  if (throttle_bits) report.throttle_reasons = ThrottleReasons(*throttle_bits, kThrottleBits);
  if (core.empty()) domains.Excuse(sample, {Metric::kCoreClock});
}

}  // namespace

Family FindClocks(const Api& api, Handle device, Sample& sample) {
  auto domains = FindSensors<zes_freq_properties_t>(device, api.zesDeviceEnumFrequencyDomains,
                                                    api.zesFrequencyGetProperties, sample);
  domains.KeepNamed(DomainName);
  return [&api, domains](Sample& next) { Read(api, domains, next); };
}

}  // namespace gpukit::level_zero
