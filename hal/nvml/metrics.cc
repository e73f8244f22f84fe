#include "hal/nvml/metrics.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "hal/metric.h"
#include "hal/vendor_library/readings.h"

namespace gpukit::nvml {
namespace {

constexpr double kMilli = 1000;

constexpr ThrottleBits kThrottleBits[] = {
    {nvmlClocksEventReasonGpuIdle, ""},
    {nvmlClocksEventReasonSwPowerCap, "power"},
    {nvmlClocksEventReasonSwThermalSlowdown | nvmlClocksThrottleReasonHwThermalSlowdown, "thermal"},
    {nvmlClocksThrottleReasonHwPowerBrakeSlowdown, "power_supply"},
    {nvmlClocksThrottleReasonHwSlowdown, "hardware"},
    {nvmlClocksEventReasonApplicationsClocksSetting, "clock_setting"},
    {nvmlClocksEventReasonSyncBoost, "sync_boost"},
    {nvmlClocksEventReasonDisplayClockSetting, "display_clock"},
};

// By generation, from the first.
constexpr double kPcieGigatransfers[] = {2.5, 5, 8, 16, 32, 64, 128};

// Whether the older form of a call may answer where the newer one did not.
bool TryOlder(nvmlReturn_t result) {
  return IsUnsupported(result) || result == NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
}

RawValue FieldNumber(const nvmlFieldValue_t& field) {
  switch (field.valueType) {
    case NVML_VALUE_TYPE_DOUBLE:
      return field.value.dVal;
    case NVML_VALUE_TYPE_UNSIGNED_INT:
      return static_cast<double>(field.value.uiVal);
    case NVML_VALUE_TYPE_UNSIGNED_LONG:
      return static_cast<double>(field.value.ulVal);
    case NVML_VALUE_TYPE_UNSIGNED_LONG_LONG:
      return static_cast<double>(field.value.ullVal);
    case NVML_VALUE_TYPE_SIGNED_LONG_LONG:
      return static_cast<double>(field.value.sllVal);
    case NVML_VALUE_TYPE_SIGNED_INT:
      return static_cast<double>(field.value.siVal);
    case NVML_VALUE_TYPE_UNSIGNED_SHORT:
      return static_cast<double>(field.value.usVal);
    default:
      return Missing{"NVML gave a value of an unknown type"};
  }
}

class MetricReader {
 public:
  MetricReader(const Api& api, nvmlDevice_t device, bool mig, DeviceReport& report)
      : api_(api), device_(device), mig_(mig), report_(report) {}

  void Utilization() {
    const auto add = [&](Metric metric, nvmlReturn_t result, uint32_t percent) {
      const bool due_to_mig = mig_ && result == NVML_ERROR_NOT_SUPPORTED;
      Add(metric, due_to_mig ? Missing{"NVML does not measure this while MIG is on"}
                             : Answer(result, percent));
    };
    nvmlUtilization_t rates = {};
    nvmlReturn_t result = api_.nvmlDeviceGetUtilizationRates(device_, &rates);
    add(Metric::kUtilization, result, rates.gpu);
    add(Metric::kMemoryUtilization, result, rates.memory);

    uint32_t percent = 0;
    uint32_t period_us = 0;
    result = api_.nvmlDeviceGetEncoderUtilization(device_, &percent, &period_us);
    add(Metric::kEncoderUtilization, result, percent);
    result = api_.nvmlDeviceGetDecoderUtilization(device_, &percent, &period_us);
    add(Metric::kDecoderUtilization, result, percent);
  }

  void Memory() {
    nvmlMemory_v2_t memory = {};
    const nvmlReturn_t result = ReadMemory(api_, device_, memory);
    // GB10 and its kin refuse both forms of the call.
    if (result == NVML_ERROR_NOT_SUPPORTED && !mig_) {
      report_.identity.unified_memory = true;
      for (const Metric metric : {Metric::kMemoryTotal, Metric::kMemoryUsed}) {
        Add(metric, Missing{"the GPU has no memory of its own"});
      }
      return;
    }
    Add(Metric::kMemoryTotal, Answer(result, memory.total));
    Add(Metric::kMemoryUsed, Answer(result, memory.used));
    if (result != NVML_SUCCESS) return;
    Add(Metric::kMemoryFree, Answer(result, memory.free));
    Add(Metric::kMemoryReserved, memory.version != 0
                                     ? Answer(result, memory.reserved)
                                     : Missing{"this driver counts reserved memory as used"});
  }

  void Temperatures() {
    nvmlTemperature_t core = {.version = nvmlTemperature_v1, .sensorType = NVML_TEMPERATURE_GPU};
    nvmlReturn_t result = api_.nvmlDeviceGetTemperatureV(device_, &core);
    Add(Metric::kTemperature, TryOlder(result) && api_.nvmlDeviceGetTemperature.exists()
                                  ? Ask(api_.nvmlDeviceGetTemperature, NVML_TEMPERATURE_GPU)
                                  : Answer(result, core.temperature));

    nvmlFieldValue_t field = {.fieldId = NVML_FI_DEV_MEMORY_TEMP};
    result = api_.nvmlDeviceGetFieldValues(device_, 1, &field);
    if (result == NVML_SUCCESS) result = field.nvmlReturn;
    Add(Metric::kMemoryTemperature, result == NVML_SUCCESS ? FieldNumber(field) : Failure(result));
  }

  void Power() {
    Add(Metric::kPower, FromMilli(Ask(api_.nvmlDeviceGetPowerUsage)));
    Add(Metric::kPowerLimit, FromMilli(Ask(api_.nvmlDeviceGetEnforcedPowerLimit)));
    Add(Metric::kEnergy, FromMilli(Ask<uint64_t>(api_.nvmlDeviceGetTotalEnergyConsumption)));
  }

  void Clocks() {
    Add(Metric::kCoreClock, Ask(api_.nvmlDeviceGetClockInfo, NVML_CLOCK_GRAPHICS));
    Add(Metric::kCoreClockMax, Ask(api_.nvmlDeviceGetMaxClockInfo, NVML_CLOCK_GRAPHICS));
    Add(Metric::kMemoryClock, Ask(api_.nvmlDeviceGetClockInfo, NVML_CLOCK_MEM));
    const RawValue video = Ask(api_.nvmlDeviceGetClockInfo, NVML_CLOCK_VIDEO);
    if (std::holds_alternative<double>(video)) {
      report_.readings.push_back({Metric::kCoreClock, Source::kNvml, video, "video"});
    }

    uint64_t bits = 0;
    nvmlReturn_t result = api_.nvmlDeviceGetCurrentClocksEventReasons(device_, &bits);
    if (TryOlder(result)) result = api_.nvmlDeviceGetCurrentClocksThrottleReasons(device_, &bits);
    if (result == NVML_SUCCESS) report_.throttle_reasons = ThrottleReasons(bits, kThrottleBits);
  }

  void Fans() {
    uint32_t count = 0;
    if (api_.nvmlDeviceGetNumFans(device_, &count) != NVML_SUCCESS) count = 1;
    std::vector<RawValue> percent;
    std::vector<RawValue> rpm;
    for (uint32_t fan = 0; fan < std::min(count, kMostHandles); ++fan) {
      uint32_t level = 0;
      nvmlReturn_t result = api_.nvmlDeviceGetFanSpeed_v2(device_, fan, &level);
      const bool use_older = fan == 0 && result != NVML_SUCCESS;
      if (use_older) result = api_.nvmlDeviceGetFanSpeed(device_, &level);
      percent.push_back(Answer(result, level));

      nvmlFanSpeedInfo_t info = {.version = nvmlFanSpeedInfo_v1, .fan = fan};
      result = api_.nvmlDeviceGetFanSpeedRPM(device_, &info);
      rpm.push_back(Answer(result, info.speed));
    }
    OfferFans(Metric::kFanPercent, Source::kNvml, percent, report_.readings);
    OfferFans(Metric::kFanRpm, Source::kNvml, rpm, report_.readings);
  }

  void Link() {
    uint32_t generation = 0;
    const nvmlReturn_t result = api_.nvmlDeviceGetCurrPcieLinkGeneration(device_, &generation);
    if (result != NVML_SUCCESS) {
      Add(Metric::kPcieSpeed, Failure(result));
    } else if (generation >= 1 && generation <= std::size(kPcieGigatransfers)) {
      Add(Metric::kPcieSpeed, kPcieGigatransfers[generation - 1]);
    } else {
      Add(Metric::kPcieSpeed, Missing{"NVML gave an unknown PCIe generation"});
    }
    Add(Metric::kPcieWidth, Ask(api_.nvmlDeviceGetCurrPcieLinkWidth));
  }

  void Ecc() {
    const auto count = [&](uint32_t type) {
      return Ask<uint64_t>(api_.nvmlDeviceGetTotalEccErrors, type, NVML_VOLATILE_ECC);
    };
    Add(Metric::kEccCorrected, count(NVML_MEMORY_ERROR_TYPE_CORRECTED));
    Add(Metric::kEccUncorrected, count(NVML_MEMORY_ERROR_TYPE_UNCORRECTED));
  }

 private:
  static RawValue FromMilli(RawValue value) {
    if (double* number = std::get_if<double>(&value)) *number /= kMilli;
    return value;
  }

  // For the functions whose last argument takes the answer.
  template <typename Number = uint32_t, typename Function, typename... Args>
  RawValue Ask(const Function& function, Args... args) {
    Number number = 0;
    const nvmlReturn_t result = function(device_, args..., &number);
    return Answer(result, number);
  }

  template <typename Number>
  RawValue Answer(nvmlReturn_t result, Number number) {
    return result == NVML_SUCCESS ? static_cast<double>(number) : Failure(result);
  }

  RawValue Failure(nvmlReturn_t result) {
    if (result == NVML_ERROR_GPU_IS_LOST) report_.state = DeviceState::kLost;
    return Missing{Explain(result)};
  }

  void Add(Metric metric, RawValue value) {
    report_.readings.push_back({metric, Source::kNvml, std::move(value)});
  }

  const Api& api_;
  nvmlDevice_t device_;
  bool mig_;
  DeviceReport& report_;
};

}  // namespace

void ReadMetrics(const Api& api, nvmlDevice_t device, bool mig, DeviceReport& report) {
  MetricReader reader(api, device, mig, report);
  reader.Utilization();
  reader.Memory();
  reader.Temperatures();
  reader.Power();
  reader.Clocks();
  reader.Fans();
  reader.Link();
  reader.Ecc();
}

nvmlReturn_t ReadMemory(const Api& api, nvmlDevice_t device, nvmlMemory_v2_t& memory) {
  memory = {.version = nvmlMemory_v2};
  nvmlReturn_t result = api.nvmlDeviceGetMemoryInfo_v2(device, &memory);
  if (!TryOlder(result) || !api.nvmlDeviceGetMemoryInfo.exists()) return result;
  nvmlMemory_t older = {};
  result = api.nvmlDeviceGetMemoryInfo(device, &older);
  memory = {.total = older.total, .free = older.free, .used = older.used};
  return result;
}

}  // namespace gpukit::nvml
